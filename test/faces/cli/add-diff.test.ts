import { expect, test } from 'vitest';
import { anAsk, sandbox, until } from '../../support/sandbox';

const ADD = ['add', '--from', 'ask.json'];

/** A repository, and the diff of an edit that was taken back. */
function repository() {
  const box = sandbox();
  box.write('src/pool.ts', 'size = 10\n');
  box.git('init', '-q');
  box.git('add', '.');
  box.write('src/pool.ts', 'size = 20\n');
  const diff = box.git('diff');
  box.write('src/pool.ts', 'size = 10\n');
  box.write('ask.json', JSON.stringify(anAsk({ kind: 'edit' })));
  return { box, diff };
}

test('--diff takes a file or standard input, and is refused once the edit is made', () => {
  const { box, diff } = repository();
  const { id, evidence } = box.json([...ADD, '--diff', box.write('pool.diff', diff)], { session: 's1' });
  expect(evidence.files).toMatchObject([{ path: `${box.project}/src/pool.ts` }]);
  expect(box.json([...ADD, '--diff', '-'], { session: 's1', input: diff }).id).toBe(id);
  expect(box.run([...ADD, '--diff', 'gone.diff'])).toMatchObject({ status: 2, stderr: expect.stringMatching('exist') });
  box.write('src/pool.ts', 'size = 20\n');
  expect(box.run([...ADD, '--diff', 'pool.diff'])).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('the ask must come before the edit'),
  });
});

test('a choice whose diff is refused is not also told to bring a note', () => {
  const input = JSON.stringify(anAsk({ evidence: { files: [{ path: 'gone', old: 'a', new: 'b' }] } }));
  expect(sandbox().run(['add', '--from', '-', '--json'], { input }).json.error.problems).toMatchObject([
    { rule: 'diffCheck' },
  ]);
});

test('--apply-on ties the diff to another option than the recommendation', () => {
  const { box, diff } = repository();
  const add = (key) => box.run([...ADD, '--diff', '-', '--apply-on', key, '--json'], { input: diff });
  expect(add('z').json.error.problems).toMatchObject([{ field: 'applyOn' }]);
  const { id, applyOn } = add('N').json;
  expect(applyOn).toBe('n');
  box.ok(['rule', id, 'y']);
  expect([box.run(['apply', id]).status, box.read('src/pool.ts')]).toEqual([3, 'size = 10\n']);
  box.ok(['rule', id, 'n', '--change']);
  expect([box.run(['apply', id]).status, box.read('src/pool.ts')]).toEqual([0, 'size = 20\n']);
});

test('--wait prints the id at once, then the outcome, and acknowledges it', async () => {
  const box = sandbox();
  const options = { session: 's1', input: JSON.stringify(anAsk()) };
  const early = box.run(['add', '--from', '-', '--timeout', '1ms'], options);
  expect(early.status).toBe(5);
  const waiting = box.start(['add', '--from', '-', '--wait'], options);
  const id = await until(() => waiting.stdout.trim());
  expect(id).toBe(early.stdout.trim());
  box.ok(['rule', id, 'n']);
  expect(await waiting.done).toMatchObject({ status: 0, stdout: expect.stringContaining('the person chose n') });
  expect(box.json(['show', id]).seen).toBe(true);
});
