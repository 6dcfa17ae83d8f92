import { chmodSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { anAsk, filesIn, sandbox } from '../support/sandbox';

const SECRET = ['q7Rk2Mz9', 'Lw4Tb8Nc', 'p3Vd'].join('');
const editOf = (diff) => ({ kind: 'edit', evidence: { files: [{ path: 'app.conf', diff }] } });
const modeOf = (path) => statSync(path).mode & 0o777;

test.each([
  [`DB_PASSWORD=${SECRET}\n`, SECRET],
  ['password: hunter2\n', 'hunter2'],
  [`- name: DB_PASSWORD\n  value: ${SECRET}\n`, SECRET],
])('context that holds %s is left out, and the diff still applies', (lines, secret) => {
  const box = sandbox();
  box.write('app.conf', `${lines}POOL=5\n${lines}`);
  const context = lines.replace(/^(?=.)/gm, ' ');
  const { id } = box.add(editOf(`@@\n${context}-POOL=5\n+POOL=20\n${context}`));
  box.ok(['rule', id, 'y']);
  box.ok(['apply', id], { session: 's1' });
  expect(box.read('app.conf')).toBe(`${lines}POOL=20\n${lines}`);
  expect(JSON.stringify(filesIn(box.store))).not.toContain(secret);
});

test('a line can be added between two secrets', () => {
  const box = sandbox();
  const [first, second] = [`A_TOKEN=${SECRET}\n`, `B_TOKEN=${SECRET}\n`];
  box.write('app.conf', first + second);
  const { id } = box.add(editOf(`@@ -1,2 +1,3 @@\n ${first}+POOL=20\n ${second}`));
  box.ok(['rule', id, 'y']);
  box.ok(['apply', id], { session: 's1' });
  expect(box.read('app.conf')).toBe(`${first}POOL=20\n${second}`);
  expect(JSON.stringify(filesIn(box.store))).not.toContain(SECRET);
});

test.each([
  ['added', `@@\n POOL=5\n+API_TOKEN=${SECRET}\n`, 'placeholder'],
  ['removed', `@@\n-DB_PASSWORD=${SECRET}\n POOL=5\n`, 'name it in the note'],
])('a secret in a line that is %s is refused, and not repeated', (_, diff, mend) => {
  const box = sandbox();
  box.write('app.conf', `DB_PASSWORD=${SECRET}\nPOOL=5\n`);
  const { status, stdout, stderr } = box.run(['add', '--from', '-'], { input: JSON.stringify(anAsk(editOf(diff))) });
  expect([status, stderr]).toEqual([3, expect.stringContaining(mend)]);
  expect(stdout + stderr + JSON.stringify(filesIn(box.store))).not.toContain(SECRET);
});

test("a new store and a new peer are their owner's alone, and a mode that was set stays", () => {
  const box = sandbox();
  box.add();
  expect(modeOf(box.store)).toBe(0o700);
  chmodSync(box.store, 0o750);
  mkdirSync(join(box.home, 'mount/peer'), { recursive: true, mode: 0o755 });
  box.ok(['sync', join(box.home, 'mount/peer')]);
  expect([modeOf(box.store), modeOf(join(box.home, 'mount/peer'))]).toEqual([0o750, 0o700]);
});

test('an edit of a private file takes none of its neighbouring values along', () => {
  const box = sandbox();
  box.write('.env', 'STRIPE=swordfish\nDEBUG=false\n');
  const { id } = box.add({
    kind: 'edit',
    evidence: { files: [{ path: '.env', old: 'DEBUG=false', new: 'DEBUG=true' }] },
  });
  expect(box.read(`${box.store}/needs/${id}.yaml`)).not.toContain('swordfish');
  box.ok(['rule', id, 'y']);
  box.ok(['apply', id]);
  expect(box.read('.env')).toBe('STRIPE=swordfish\nDEBUG=true\n');
});
