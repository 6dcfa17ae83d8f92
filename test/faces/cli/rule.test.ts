import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox';

test('a ruling repeats, changes only on request, and a hold undoes it', () => {
  const box = sandbox();
  const { id } = box.add();
  const { ruling } = box.json(['rule', id, 'y']);
  expect(box.json(['rule', id, 'y']).ruling).toEqual(ruling);
  expect([box.run(['rule', id, 'n']).status, box.run(['withdraw', id]).status]).toEqual([3, 3]);
  expect(box.json(['rule', id, 'n', '--change']).ruling).toMatchObject({ key: 'n', by: 'person' });
  expect(box.json(['hold', id])).toMatchObject({ status: 'open', held: true });
});

test('an agent rules only when allowed, with a session, on the need of another', () => {
  const box = sandbox();
  const { id } = box.add();
  const rule = (options) => box.run(['rule', id, 'y'], options).status;
  expect(rule({ session: 's2' })).toBe(3);
  box.configure({ agentsMayRule: ['choice'] });
  expect([rule({ session: 's1' }), rule({ env: { CLAUDECODE: '1' } }), rule({ session: 's2' })]).toEqual([3, 3, 0]);
  box.editRecord(`needs/${id}.yaml`, (need) => {
    need.options[0].label = 'Another';
  });
  expect(box.json(['show', id]).status).toBe('open');
});

test('an unknown key is refused; a note alone and --done are answers', () => {
  const box = sandbox();
  const { id } = box.add();
  const { status, stderr } = box.run(['rule', id, 'z']);
  expect(status).toBe(2);
  expect(stderr).toContain('y, n');
  expect(box.json(['rule', id, '--note', 'Neither']).ruling).toMatchObject({ key: '', note: 'Neither' });
  const login = box.add({ kind: 'credential', options: [], recommendation: '' });
  expect(box.json(['rule', login.id, '--done']).ruling.key).toBe('done');
});
