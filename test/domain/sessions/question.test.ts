import { expect, test } from 'vitest';
import { questionIn } from '../../../src/domain/sessions/message';

test.each([
  ['I moved the tables. All tests pass. Shall I drop the old ones?', 'Shall I drop the old ones?'],
  ['It is done. **Which do you want?**\n\n- Cursor\n- Offset\n\nPlease let me know.', 'Which do you want?'],
  ['Why did it fail? The pool is small. Raise it? Or queue?', 'Raise it? Or queue?'],
  ['The push failed. Please run `docker login`. I will wait.', 'Please run `docker login`. I will wait.'],
  ['Is this right?\n```\nconst a = b ?\n```', 'Is this right?'],
  ['完了しました。削除しますか？', '削除しますか？'],
  ['All done.', undefined],
])('the question in %j', (message, question) => expect(questionIn(message)).toBe(question));
