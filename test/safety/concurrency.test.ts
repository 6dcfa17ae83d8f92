import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addNeed } from '../../src/app/needs/add';
import { applyNeed } from '../../src/app/needs/apply';
import { ruleOnNeed } from '../../src/app/needs/rule';
import { showNeed } from '../../src/app/needs/show';
import { checkStore } from '../../src/app/upkeep/check';
import { OPTIONAL } from '../faces/cli/asks';
import { eventsOf } from '../faces/hook/agent';
import { pausedBefore } from '../support/records';
import { replica } from '../support/replica';
import { anAsk, filesIn, sandbox, until } from '../support/sandbox';

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const together = (box, commands) => Promise.all(commands.map(([args, options]) => box.start(args, options).done));

async function allSucceed(box, commands) {
  const results = await together(box, commands);
  expect(results.filter(({ status }) => status !== 0).map(({ stderr, stdout }) => stderr + stdout)).toEqual([]);
  return results;
}

function desk() {
  const box = sandbox();
  return { box, ...replica(box, box.host, Date.now, box.store) };
}

function addDue({ box, agent }, title) {
  const { id } = addNeed(agent, anAsk({ ...OPTIONAL, title })).view;
  box.makeDue(id);
  return id;
}

function addAppend({ box, agent, person }) {
  box.write('log.txt', 'one\n');
  const { id } = addNeed(agent, anAsk({ kind: 'edit' }), { diff: '--- log.txt\n+++ log.txt\n@@\n one\n+two\n' }).view;
  ruleOnNeed(person, id, { key: 'y' });
  return id;
}

test('40 adds at once into a store that does not exist yet are all kept, and one ask said 10 times is filed once', async () => {
  const box = sandbox();
  const add = (title, session) => [['add', '--from', '-'], { session, input: JSON.stringify(anAsk({ title })) }];
  const results = await allSucceed(box, [
    ...times(10, () => add('The same?', 's0')),
    ...times(40, (n) => add(`Ask ${n}?`, n % 5 === 4 ? undefined : `s${n % 5}`)),
  ]);
  const titles = new Map(box.json(['list']).needs.map(({ id, title }) => [id, title]));
  expect(titles.size).toBe(41);
  expect(results.map(({ stdout }) => titles.get(stdout.trim()))).toEqual([
    ...times(10, () => 'The same?'),
    ...times(40, (n) => `Ask ${n}?`),
  ]);
  expect(eventsOf(box, 'need.added')).toHaveLength(41);
  box.ok(['check']);
});

test('20 pushes and pops at once on one line lose no entry, and hand none out twice', async () => {
  const box = sandbox();
  const old = times(8, (n) => `old ${n}`);
  const pushed = times(12, (n) => `new ${n}`);
  box.ok(['board', 'put', 'todo', old.join('\n')]);
  const results = await allSucceed(box, [
    ...old.map(() => [['board', 'pop', 'todo']]),
    ...pushed.map((entry) => [['board', 'push', 'todo', entry]]),
  ]);
  expect(results.flatMap(({ stdout }) => stdout.trim() || []).sort()).toEqual(old);
  expect(box.json(['board', 'get', 'todo']).value.split('\n').sort()).toEqual(pushed.sort());
});

test('20 changes at once to the set each get a revision of their own, and each builds on the last', async () => {
  const box = sandbox();
  const ids = [...'abcdef'];
  box.ok(['substates', 'set', ...ids.flatMap((id) => ['--state', `${id}|${id}|old`])]);
  const edits = ids.flatMap((id) => [
    [id, '--name', `New ${id}`],
    [id, '--description', 'new'],
    [id, '--kinds', 'edit'],
  ]);
  const results = await allSucceed(box, [
    ...edits.map((edit) => [['substates', 'edit', ...edit, '--json']]),
    ...times(2, () => [['substates', 'order', 'f', '--json']]),
  ]);
  expect(results.map(({ json }) => json.revision).sort((a, b) => a - b)).toEqual(times(20, (n) => n + 2));
  expect(box.json(['substates', 'show']).states).toMatchObject(
    [...'fabcde'].map((id) => ({ id, name: `New ${id}`, description: 'new', kinds: ['edit'] })),
  );
});

test('of two rulings, a withdrawal and a default that race, the outcome is one story and each loser is told', async () => {
  const here = desk();
  const { box, person } = here;
  for (let round = 0; round < 12; round++) {
    const id = addDue(here, `Round ${round}?`);
    // Each has started, and stops at its first write until all are there.
    const gate = pausedBefore(box, 'mkdirSync', `gate-${round}`);
    const commands = [['rule', id, 'y'], ['rule', id, 'n'], ['withdraw', id], ['defaults']];
    const running = together(
      box,
      commands.map((args) => [[...args, '--json'], { env: gate.env }]),
    );
    await gate.openFor(commands.length);
    const [yes, no, withdrawal, defaults] = await running;
    const { status, ruling, rulings } = showNeed(person, id);
    const winners = [yes, no, withdrawal].filter((result) => result.status === 0);
    const losers = [yes, no, withdrawal].filter((result) => result.status === 3);
    expect([winners.length, losers.length, defaults.status]).toEqual([1, 2, 0]);
    const { taken, left } = defaults.json;
    expect(taken.length + left.length).toBe(1);
    expect(winners[0].json).toMatchObject({ status, ruling });
    if (status === 'withdrawn') expect([rulings, taken]).toEqual([[], []]);
    else expect(rulings.map(({ by }) => by)).toEqual([...taken.map(() => 'default'), 'person']);
    const reason = status === 'withdrawn' ? /withdrawn/ : /you chose|the person chose|the default/;
    for (const { json } of losers) expect(json.error.message).toMatch(reason);
  }
  expect(checkStore(person).defects).toEqual([]);
});

test('several runs of defaults and wait take each default once', async () => {
  const here = desk();
  const ids = times(6, (n) => addDue(here, `Due ${n}?`));
  await allSucceed(here.box, [...times(4, () => [['defaults']]), ...ids.slice(-2).map((id) => [['wait', id]])]);
  for (const id of ids) expect(showNeed(here.person, id).rulings).toMatchObject([{ by: 'default' }]);
  expect(eventsOf(here.box, 'need.defaulted')).toHaveLength(ids.length);
});

test('of several applies of a hunk that only adds, one writes', async () => {
  const here = desk();
  const id = addAppend(here);
  const results = await allSucceed(
    here.box,
    times(6, () => [['apply', id, '--json']]),
  );
  expect(results.flatMap(({ json }) => json.changed)).toHaveLength(1);
  expect(filesIn(here.box.project)).toEqual({ 'log.txt': 'one\ntwo\n' });
});

test.each([
  ['the ruling is changed', 3, 'one\n', ({ person }, id) => ruleOnNeed(person, id, { key: 'n', change: true })],
  [
    'another breaks its lock and applies, and the file is then edited',
    1,
    'edited\n',
    ({ box, person }, id) => {
      applyNeed(person, id);
      box.write('log.txt', 'edited\n');
    },
  ],
])('an apply that stalls while %s writes nothing', async (_, status, text, meanwhile) => {
  const here = desk();
  const { box } = here;
  const id = addAppend(here);
  const gate = pausedBefore(box, 'copyFileSync');
  const stalled = box.start(['apply', id], { env: gate.env });
  await until(() => gate.waiting() === 1);
  meanwhile(here, id);
  await gate.openFor(1);
  expect((await stalled.done).status).toBe(status);
  expect([readdirSync(box.project), box.read('log.txt')]).toEqual([['log.txt'], text]);
});
