import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox';

const state = (name, rest = {}) => ({ name, description: 'Some work', ...rest });
const setTo = (box, input) => box.run(['substates', 'set', '--from', '-', '--json'], { input: JSON.stringify(input) });
const idsOf = ({ states }) => states.map(({ id }) => id);

test('the substates program shows no set, then the preset and who set it', () => {
  const box = sandbox();
  const substates = (...args) => spawnSync('substates', args, { ...box.optionsFor(), encoding: 'utf8' });
  expect(JSON.parse(substates('show', '--json').stdout)).toEqual({
    revision: 0,
    stamp: null,
    change: null,
    states: [],
  });
  expect(substates('--dir', box.store, 'set', '--preset').status).toBe(0);
  expect(box.json(['substates', 'show']).states).toMatchObject([
    { id: 'decision', name: 'Needs a decision', parent: 'waiting' },
    { id: 'act', name: 'Needs you to act', kinds: ['credential'] },
  ]);
  expect(substates().stdout).toContain('Revision 1: set the preset (by person on desk');
  expect(substates('shwo')).toMatchObject({ status: 2, stderr: expect.stringContaining('show') });
});

test('an agent makes one change at a time, each a revision', () => {
  const box = sandbox();
  const change = (...args) => box.json(['substates', ...args], { session: 's1' });
  expect(idsOf(change('set', '--state', 'a|First|One | two', '--state', 'b|Second|Three'))).toEqual(['a', 'b']);
  expect(idsOf(change('add', 'Café review', '--description', 'Read it'))).toEqual(['a', 'b', 'cafe-review']);
  expect(change('edit', 'a', '--kinds', 'edit').states[0]).toMatchObject({ description: 'One | two', kinds: ['edit'] });
  expect(idsOf(change('order', 'cafe-review', 'b'))).toEqual(['cafe-review', 'b', 'a']);
  expect(idsOf(change('remove', 'b'))).toEqual(['cafe-review', 'a']);
  expect(box.run(['substates', 'remove', 'b']).status).toBe(4);
  expect(change('clear')).toMatchObject({ revision: 6, states: [], stamp: { by: 'agent', host: 'desk' } });
});

test.each([
  ['an id that starts with a digit', [state('A', { id: '1a' })], 2],
  ['an id of 33 characters', [state('A', { id: 'a'.repeat(33) })], 2],
  ['an id used twice', [state('A', { id: 'a' }), state('B', { id: 'a' })], 2],
  ['an empty name', [state('')], 2],
  ['a name of 41 characters', [state('n'.repeat(41))], 2],
  ['names that differ only in case', [state('Review'), state('REVIEW')], 2],
  ['no description', [{ name: 'A' }], 2],
  ['a description of 301 characters', [state('A', { description: 'd'.repeat(301) })], 2],
  ['another parent', [state('A', { parent: 'working' })], 2],
  ['an unknown kind', [state('A', { kinds: ['credentail'] })], 2],
  ['an unknown key', [state('A', { knids: [] })], 2],
  ['a seventh state', [...'abcdefg'].map((name) => state(name)), 2],
  ['a secret', [state('A', { description: `Use ghp_${'aB3dE6gH9'.repeat(4)}` })], 3],
])('a set with %s is refused, and nothing is written', (_, states, status) => {
  const box = sandbox();
  const result = setTo(box, states);
  expect([result.status, result.json.error.problems.length > 0, existsSync(box.store)]).toEqual([status, true, false]);
});

test('a set at every limit is taken, and show --json feeds back in without its stamp', () => {
  const box = sandbox();
  const largest = (letter) => ({ id: letter.repeat(32), name: letter.repeat(40), description: letter.repeat(300) });
  const shown = setTo(box, [...'abcdef'].map(largest)).json;
  const again = setTo(box, { ...shown, revision: 99, stamp: { at: '2099-01-01T00:00:00Z', host: 'x', by: 'agent' } });
  expect(again.json).toMatchObject({ revision: 2, states: shown.states, stamp: { host: 'desk', by: 'person' } });
});

test('of several changes made on one reading, --if-revision lets one through', async () => {
  const box = sandbox();
  box.ok(['substates', 'set', '--preset', '--if-revision', '0']);
  const add = (name) => box.start(['substates', 'add', name, '--description', 'Work', '--if-revision', '1']).done;
  const results = await Promise.all(['A', 'B', 'C'].map(add));
  expect(results.map(({ status }) => status).sort()).toEqual([0, 3, 3]);
  expect(box.json(['substates', 'show']).states).toHaveLength(3);
});

test('list is grouped by column only while there is a set', () => {
  const box = sandbox();
  box.add({ kind: 'credential', title: 'Log in to the registry?' });
  box.add();
  const plain = box.json(['list']);
  expect(JSON.stringify(plain)).not.toMatch(/subState|columns/);
  box.ok(['substates', 'set', '--preset']);
  expect(box.ok(['list']).stdout).toMatch(/Needs a decision.*Keep sessions.*Needs you to act.*Log in/s);
  const columns = Object.fromEntries(box.json(['list']).needs.map(({ kind, subState }) => [kind, subState]));
  expect(columns).toEqual({ choice: 'decision', credential: 'act' });
  box.ok(['substates', 'clear']);
  expect(box.json(['list'])).toEqual(plain);
});

test('an unreadable set is named, hides no need, and is kept when it is replaced', () => {
  const box = sandbox();
  box.add();
  box.write(`${box.store}/substates.json`, '{"states": [');
  expect(box.run(['substates', 'show']).status).toBe(1);
  expect(box.json(['list'])).toMatchObject({ needs: [{}], unreadable: [{ file: 'substates.json' }] });
  box.ok(['substates', 'set', '--preset']);
  expect(box.json(['conflicts']).conflicts).toMatchObject([{ record: 'substates.json', fate: 'unreadable' }]);
});
