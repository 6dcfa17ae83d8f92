import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox';

const ASKER = { session: 's1' };
const change = (path) => ({ evidence: { files: [{ path, old: '10', new: '500' }] } });

function asked() {
  const box = sandbox();
  for (const path of ['pool.ts', '.github/workflows/ci.yml']) box.write(path, 'pool: 10\n');
  const { id } = box.add({ kind: 'edit', ...change('pool.ts') });
  const input = JSON.stringify(change('.github/workflows/ci.yml'));
  return { box, id, amend: () => box.json(['amend', id, '--from', '-'], { ...ASKER, input }) };
}

test.each([['show'], ['list'], ['status']])(
  'an ask that was amended after `%s` is refused, with what changed',
  (command) => {
    const { box, id, amend } = asked();
    const look = (options) => box.ok(command === 'show' ? [command, id] : [command], options);
    look();
    amend();
    // Neither the agent's own look nor tmux's count shows anything to the person.
    look(ASKER);
    box.ok(['status', '--short']);
    for (const _ of [1, 2])
      expect(box.run(['rule', id, 'y'])).toMatchObject({ status: 3, stderr: expect.stringContaining('ci.yml') });
    expect(box.run(['rule', '--recommended', id]).status).toBe(3);
    look();
    expect(box.json(['rule', id, 'y']).status).toBe('ruled');
  },
);

test('a digest decides alone', () => {
  const { box, id, amend } = asked();
  const before = box.json(['show', id]).digest;
  const { digest } = amend();
  expect(box.run(['rule', id, 'y', '--digest', before]).status).toBe(3);
  expect(box.json(['rule', id, 'y', '--digest', digest]).status).toBe('ruled');
});

test('an edit of the file counts as an amendment, and a hold needs no fresh look', () => {
  const { box, id } = asked();
  box.ok(['show', id]);
  box.editRecord(`needs/${id}.yaml`, (need) => need.options.reverse());
  box.ok(['hold', id]);
  expect(box.run(['rule', id, 'n'])).toMatchObject({ status: 3, stderr: expect.stringContaining('edited') });
  expect(box.run(['hold', id, '--release']).status).toBe(3);
});

test('an ask that this host never showed cannot be ruled on once its diff has been replaced', () => {
  const [first, amended] = [asked(), asked()];
  amended.amend();
  expect([first, amended].map(({ box, id }) => box.run(['rule', id, 'y']).status)).toEqual([0, 3]);
});
