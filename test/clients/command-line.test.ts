import { join } from 'node:path';
import { expect, test } from 'vitest';
import { wordsOfCommandLine } from '../../src/system/programs/processes';
import { sandbox } from '../support/sandbox';

test('a path with spaces in the output of ps is one word', () => {
  const box = sandbox();
  const [program, script] = ['Application  Support/codex', 'My Tools/claude.js'].map((path) =>
    box.write(join(box.home, path), ''),
  );
  expect(wordsOfCommandLine(`${program} app-server --listen x`)).toEqual([program, 'app-server', '--listen', 'x']);
  expect(wordsOfCommandLine(`node ${script} -p`)).toEqual(['node', script, '-p']);
  expect(wordsOfCommandLine('/gone/sh -c true')).toEqual(['/gone/sh', '-c', 'true']);
  expect(wordsOfCommandLine('')).toEqual([]);
});
