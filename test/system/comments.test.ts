import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox';
import { inbox } from './inbox-pane';

test('in the inbox, c asks back and moves on, and the reply shows in the thread', async () => {
  const box = sandbox();
  const { id } = box.add();
  box.add({ title: 'Another?' });
  const pane = await inbox(box);
  await pane.see('c ask back');
  pane.keys('c');
  await pane.see('the ask stays open');
  pane.keys('Why?');
  await pane.see('Ask back: Why?');
  pane.keys('Enter');
  await pane.see(/> .*Another\?.*\n.*asked .*Redis[\s\S]*✓ Asked back/);
  expect(box.json(['show', id])).toMatchObject({ status: 'open', comments: [{ by: 'person', text: 'Why?' }] });
  box.ok(['comment', id, 'Logins are read on every request.'], { session: 's1' });
  await pane.see(/replied .*Redis.*\n.*> .*Another/);
  pane.keys('k');
  await pane.see(/Why\?[\s\S]*Logins are read/);
});
