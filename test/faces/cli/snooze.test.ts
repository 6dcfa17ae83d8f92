import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { minutesLater } from '../../support/clock';
import { paired } from '../../support/proof';
import { sandbox } from '../../support/sandbox';
import { serveIn } from '../../support/web';

const OPTIONAL = { default: 'y', decideBy: '1h' };
const ids = (rows) => rows.map(({ id }) => id);
const hookIn =
  (box) =>
  (hook_event_name, more = {}) =>
    box.ok(['hook', 'claude'], {
      input: JSON.stringify({ session_id: 'asker', hook_event_name, cwd: box.project, ...more }),
      env: { CLAUDE_PID: String(process.pid) },
    });

test('a snoozed need leaves the count, is not all clear, and returns on time with no file changing', () => {
  const box = sandbox();
  const { id } = box.add({}, { session: 'asker' });
  hookIn(box)('Stop', { last_assistant_message: 'Shall I go on?' });
  expect(box.run(['snooze', id, '--until', '2h'], { session: 'asker' }).status).toBe(3);
  for (const flags of [[], ['--until', 'soon'], ['--until', '2020-01-01'], ['--until', '2h', '--clear']])
    expect(box.run(['snooze', id, ...flags]).status).toBe(2);
  box.ok(['snooze', id, '--until', '2h']);
  expect(box.json(['status'])).toMatchObject({
    needsYou: 0,
    allClear: false,
    needs: [],
    snoozed: [{ type: 'need', id }],
    sessions: [{ foldedInto: id }],
  });
  expect(box.json(['status'], minutesLater(121))).toMatchObject({ needsYou: 1, snoozed: [] });
  const other = box.add({ ...OPTIONAL, title: 'Another?' }).id;
  expect(ids(box.json(['list']).needs)).toEqual([other, id]);
  box.editRecord(`needs/${id}.yaml`, (need) => {
    need.title = 'Something else?';
  });
  expect(box.json(['status'])).toMatchObject({ needsYou: 2, snoozed: [] });
});

test('after a snooze, every host waits out the warning before the default', () => {
  const box = sandbox();
  const [, laptop] = paired(box, sandbox({ store: box.store, host: 'laptop' }));
  const { id } = box.add(OPTIONAL);
  box.ok(['snooze', id, '--until', '2h']);
  for (const minutes of [90, 130]) expect(laptop.json(['defaults'], minutesLater(minutes)).taken).toEqual([]);
  expect(box.json(['list'], minutesLater(130)).needs).toMatchObject([{ snoozedUntil: null, overdue: false }]);
  expect(ids(laptop.json(['defaults'], minutesLater(136)).taken)).toEqual([id]);
  expect(box.json(['show', id], minutesLater(136)).status).toBe('defaulted');
});

test('a default taken out of sight of the snooze does not count, then or later', () => {
  const [box, laptop] = paired(sandbox(), sandbox({ host: 'laptop' }));
  mkdirSync(laptop.store);
  const { id } = box.add(OPTIONAL);
  box.makeDue(id);
  box.ok(['sync', laptop.store]);
  box.ok(['snooze', id, '--until', '2h']);
  expect(ids(laptop.json(['defaults']).taken)).toEqual([id]);
  box.ok(['sync', laptop.store]);
  for (const host of [box, laptop]) expect(ids(host.json(['status']).snoozed)).toEqual([id]);
  box.ok(['snooze', id, '--clear']);
  expect(box.json(['defaults']).taken).toEqual([]);
  expect(box.json(['show', id], minutesLater(16)).status).toBe('open');
  expect(ids(box.json(['defaults'], minutesLater(16)).taken)).toEqual([id]);
});

test('a released hold brings back no undone ruling, is told to the asker, and defaults after the warning', () => {
  const box = sandbox();
  const { id } = box.add(OPTIONAL, { session: 'asker' });
  expect(box.run(['hold', id, '--release']).status).toBe(3);
  box.makeDue(id);
  box.ok(['defaults']);
  box.ok(['wait', id], { session: 'asker' });
  box.ok(['hold', id]);
  expect(box.json(['hold', id, '--release'])).toMatchObject({ status: 'open', held: false, overdue: false });
  expect(JSON.stringify(hookIn(box)('UserPromptSubmit', { prompt: 'Go on' }))).toMatch(/released.*takes back/);
  expect(box.json(['defaults'], minutesLater(14)).taken).toEqual([]);
  expect(ids(box.json(['defaults'], minutesLater(16)).taken)).toEqual([id]);
  expect(box.json(['wait', id], minutesLater(16)).status).toBe('defaulted');
});

test('a snoozed session returns on time, when cleared, or with its next wait, on every host', () => {
  const [box, laptop] = paired(sandbox(), sandbox({ host: 'laptop' }));
  mkdirSync(laptop.store);
  const hook = hookIn(box);
  const ask = (command) => hook('PermissionRequest', { tool_name: 'Bash', tool_input: { command } });
  hook('UserPromptSubmit', { prompt: 'Go' });
  expect(box.run(['snooze', 'asker', '--until', '1h']).status).toBe(3);
  ask('make');
  box.ok(['tick']);
  box.ok(['sync', laptop.store]);
  laptop.ok(['snooze', 'asker', '--until', '1h']);
  box.ok(['sync', laptop.store]);
  expect(box.json(['status'])).toMatchObject({
    needsYou: 0,
    allClear: false,
    snoozed: [{ type: 'session', id: 'asker' }],
  });
  expect(box.json(['status'], minutesLater(61)).needsYou).toBe(1);
  box.ok(['snooze', 'asker', '--clear']);
  expect(box.json(['status']).needsYou).toBe(1);
  box.ok(['snooze', 'asker', '--until', '1h']);
  ask('make install');
  expect(box.json(['status'])).toMatchObject({ needsYou: 1, snoozed: [] });
});

test('an amendment ends a snooze, and a hold that it carried over can be released', () => {
  const box = sandbox();
  const asker = { session: 'asker' };
  const [snoozed, held] = ['One?', 'Two?'].map((title) => box.add({ ...OPTIONAL, title }, asker).id);
  box.ok(['snooze', snoozed, '--until', '2d']);
  box.ok(['hold', held]);
  for (const id of [snoozed, held]) box.ok(['amend', id, '--why', `The load has doubled since ${id}.`], asker);
  box.ok(['hold', held, '--release']);
  expect(box.json(['status'])).toMatchObject({ needsYou: 2, snoozed: [] });
  expect(ids(box.json(['defaults'], minutesLater(61)).taken).sort()).toEqual([snoozed, held].sort());
});

test("the routes snooze and release, and only a comment of the agent's wakes the need", async () => {
  const box = sandbox();
  const { id, digest } = box.add({}, { session: 'asker' });
  box.ok(['report', 'waiting', '--message', 'Which one?'], { session: 'waiter' });
  const { call } = await serveIn(box);
  const post = (path, body) => call(`/v1/${path}`, { body });
  await post(`needs/${id}/hold`, {});
  expect((await post(`needs/${id}/hold`, { release: true })).json.held).toBe(false);
  expect((await post(`needs/${id}/snooze`, { until: '1h', digest: 'other' })).text).toContain('has changed');
  await post(`needs/${id}/snooze`, { until: '1h', digest });
  await post('sessions/waiter/snooze', { until: '2h' });
  box.ok(['comment', id, 'Why now?']);
  expect(ids(box.json(['status']).snoozed)).toEqual([id, 'waiter']);
  box.ok(['comment', id, 'The release is today.'], { session: 'asker' });
  expect(box.json(['status'])).toMatchObject({ needsYou: 1, snoozed: [{ id: 'waiter' }] });
});
