import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox';

test.each('list show rule hold add wait apply ack withdraw restamp defaults check config demo'.split(' '))(
  '%s --help leads with an example',
  (name) => {
    expect(sandbox().ok([name, '--help']).stdout).toMatch(new RegExp(`^(Examples?:)?\\s*needs ${name}`));
  },
);

test('a mistyped command exits 2, and an unknown id 4', () => {
  const box = sandbox();
  box.add();
  expect(box.run(['lsit'])).toMatchObject({ status: 2, stderr: expect.stringContaining('list') });
  expect(box.run(['show', 'zzzz']).status).toBe(4);
});

test('escapes stay text, and large output survives slow and closed pipes', () => {
  const box = sandbox();
  const content = `\x1b[2J\u202e\n${'a line of text, long enough that these fill a pipe\n'.repeat(9000)}`;
  const { id } = box.add({ evidence: { note: 'a\x1b[2J', files: [{ path: 'big.txt', content }] } });
  const pipe = (reader) =>
    spawnSync('sh', ['-c', `needs show ${id} | ${reader}`], { ...box.optionsFor(), encoding: 'utf8' });
  const { stdout } = pipe('(sleep 0.5; cat)');
  expect(stdout.split('a line of text')).toHaveLength(9001);
  for (const character of ['\x1b', '\u202e']) expect(stdout).not.toContain(character);
  expect(pipe('head -c 1').stderr).toBe('');
});

test('the demo runs and leaves the real store alone', () => {
  const box = sandbox();
  expect(box.ok(['demo']).stdout).toMatch(/needs answer \w+ allow\s+It was allowed[\s\S]*needs apply/);
  expect(box.json(['list']).storeMissing).toBe(true);
});
