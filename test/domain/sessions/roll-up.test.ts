import { describe, expect, test } from 'vitest';
import { rollUp } from '../../../src/domain/sessions/roll-up';
import { workingMarkOf } from '../../../src/domain/sessions/rows';
import { PRESET } from '../../../src/domain/substates/set';

const NOW = Date.parse('2026-03-02T12:00:00Z');
const ago = (minutes) => new Date(NOW - minutes * 60_000).toISOString();
const SINCE = ago(10);
const wait = (type, more = {}) => ({ type, since: SINCE, text: 'Which?', options: [], ...more });

const REPORTS = {
  none: { state: null },
  idle: { state: 'idle' },
  running: { state: 'running' },
  waiting: { state: 'waiting', wait: wait('turn') },
  dialog: { state: 'running', dialog: wait('dialog') },
  finished: { state: 'finished' },
  working: { state: 'finished', after: 'working' },
  parked: { state: 'finished', after: 'parked' },
  failed: { state: 'failed' },
  ended: { state: 'ended' },
};

function session(report, more = {}) {
  const pane = { paneId: '%1', loc: 'shop:0' };
  return { id: 's1', host: 'desk', agent: 'claude', since: SINCE, cwd: '/p', pane, ...REPORTS[report], ...more };
}

function statusOf(sessions, { health = 'alive', ...more } = {}) {
  const probed = new Map(sessions.map(({ id }) => [id, { health, of: SINCE }]));
  const empty = { rows: [], hosts: [], overrides: [], states: [], board: [], unreadable: [] };
  return rollUp({ here: 'desk', sessions, probed, ...empty, ...more }, NOW);
}

const workspace = (target, state, minutes = 1) => ({
  type: 'workspace',
  host: 'desk',
  target,
  state,
  stamp: { at: ago(minutes) },
});
const need = (more = {}) => ({
  ...{
    id: 'n1',
    status: 'open',
    kind: 'choice',
    level: 'blocking',
    impact: 'low',
    createdAt: SINCE,
    decideBy: '',
    ruling: null,
  },
  pane: { host: 'desk', sessionId: 's1' },
  ...more,
});

// A star means that this one session leaves the fleet all clear.
const OVERRIDES = `
  report    alive         dead      unknown      alive+stop    dead+stop  unknown+stop
  none      unknown       errored   unknown      unknown       stopped*   stopped*
  idle      idle*         errored   idle         idle*         stopped*   stopped*
  running   working*      errored   working      working*      stopped*   stopped*
  waiting   needs-you     errored   needs-you    needs-you     stopped*   stopped*
  dialog    needs-you     errored   needs-you    needs-you     stopped*   stopped*
  finished  done*         errored   done         done*         stopped*   stopped*
  working   on-its-work*  errored   on-its-work  on-its-work*  stopped*   stopped*
  parked    parked*       errored   parked       parked*       stopped*   stopped*
  failed    errored       errored   errored      errored       stopped*   stopped*
  ended     unknown       ended*    ended*       unknown       stopped*   stopped*`;
const [[, ...HEADINGS], ...ROWS] = OVERRIDES.trim()
  .split('\n')
  .map((line) => line.trim().split(/ +/));

test.each(ROWS.flatMap(([report, ...cells]) => cells.map((cell, at) => [report, HEADINGS[at], cell])))(
  '%s, %s: %s',
  (report, heading, cell) => {
    const [health, stop] = heading.split('+');
    const stopped = [[workspace('', 'stopped')], [workspace('shop', 'stopped')]];
    for (const overrides of stop ? stopped : [[], [workspace('', 'running')], [workspace('blog', 'stopped')]]) {
      expect(statusOf([session(report)], { health, overrides })).toMatchObject({
        sessions: [{ mark: cell.replace('*', ''), health }],
        allClear: cell.endsWith('*'),
        needsYou: cell === 'needs-you' ? 1 : 0,
      });
    }
  },
);

test.each([
  [
    'a tmux session runs again on a stopped host',
    [workspace('', 'stopped', 2), workspace('shop', 'running')],
    'errored',
  ],
  ['a host stops after its tmux session ran', [workspace('shop', 'running', 2), workspace('', 'stopped')], 'stopped'],
  [
    'a host runs again, but not its tmux session',
    [workspace('shop', 'stopped', 2), workspace('', 'running')],
    'stopped',
  ],
])('%s', (_name, overrides, mark) => {
  expect(statusOf([session('running')], { health: 'dead', overrides }).sessions[0].mark).toBe(mark);
});

test.each([
  ['an end-of-turn wait and its blocking need', session('waiting'), need(), 1],
  ['a dialog', session('dialog'), need(), 2],
  ['a form', session('running', { dialog: wait('form') }), need(), 2],
  ['a reported wait', session('waiting', { wait: wait('report') }), need(), 2],
  ['an optional need', session('waiting'), need({ level: 'optional' }), 2],
  ["another session's need", session('waiting'), need({ pane: { host: 'desk', sessionId: 's2' } }), 2],
  ["another host's need", session('waiting'), need({ pane: { host: 'lab', sessionId: 's1' } }), 2],
  ['a closed need', session('waiting'), need({ status: 'ruled' }), 1],
])('needsYou with %s', (_name, waiting, row, needsYou) => {
  expect(statusOf([waiting], { rows: [row] })).toMatchObject({
    needsYou,
    columns: [{ id: 'waiting', count: needsYou }],
  });
});

test('an open need, an unreadable record and a missing store each deny all clear', () => {
  expect(statusOf([]).allClear).toBe(true);
  for (const more of [{ rows: [need()] }, { unreadable: [{ file: 'x', problem: 'y' }] }, { storeMissing: true }])
    expect(statusOf([], more).allClear).toBe(false);
});

test('a ruling is undelivered for a week, unless it was seen', () => {
  const ruled = (id, minutes, seen = false) => need({ id, status: 'ruled', ruling: { at: ago(minutes) }, seen });
  const rows = [ruled('new', 5), ruled('seen', 5, true), ruled('old', 8 * 24 * 60)];
  expect(statusOf([], { rows }).undelivered.map(({ id }) => id)).toEqual(['new']);
});

describe('another host', () => {
  const published = (minutes, health, more = {}) => [
    { host: 'lab', publishedAt: ago(minutes), sessions: [{ id: 's1', health, of: SINCE, ...more }] },
  ];
  test.each([
    ['fresh', published(4, 'alive'), 'alive', 'working', false],
    ['fresh, of a crash', published(4, 'dead'), 'dead', 'errored', false],
    ['fresh, of an Esc', published(4, 'alive', { live: { status: 'idle', since: ago(5) } }), 'alive', 'idle', false],
    ['of a crash before the last report', published(4, 'dead', { of: ago(20) }), 'unknown', 'working', false],
    ['over 5 minutes old', published(6, 'alive'), 'unknown', 'working', true],
    ['from a clock far ahead', published(-60, 'alive'), 'unknown', 'working', true],
    ['absent', [], 'unknown', 'working', true],
  ])('whose word is %s', (_name, hosts, health, mark, silent) => {
    const status = statusOf([session('running', { host: 'lab' })], { hosts });
    expect(status).toMatchObject({
      sessions: [{ health, mark }],
      hosts: [{ host: 'lab', silent }],
      allClear: health === 'alive',
    });
  });
});

test('a dismissal holds for one mark of one report', () => {
  const overrides = (state) => [{ type: 'dismissal', host: 'desk', target: 's1', state, of: SINCE }];
  const markWith = (given, state, health = 'alive') =>
    statusOf([given], { health, overrides: overrides(state) }).sessions[0].mark;
  expect(markWith(session('waiting'), 'needs-you')).toBe('idle');
  expect(markWith(session('running'), 'errored', 'dead')).toBe('ended');
  expect(markWith(session('waiting', { since: ago(1) }), 'needs-you')).toBe('needs-you');
  expect(markWith(session('waiting'), 'needs-you', 'dead')).toBe('errored');
});

test.each([
  [['working', 'working', 'idle'], 'on-its-work'],
  [['working', 'running'], 'working'],
  [['parked', 'finished'], undefined],
])('the group %j works as %s', (reports, mark) => {
  expect(workingMarkOf(statusOf(reports.map((report, id) => session(report, { id: `s${id}` }))).sessions)).toBe(mark);
});

test('an ended session leaves the view after an hour, and a crashed one stays', () => {
  const sessions = [
    session('ended', { id: 'new', since: ago(59) }),
    session('ended', { id: 'old', since: ago(61) }),
    session('running', { id: 'crashed', since: ago(600) }),
  ];
  expect(statusOf(sessions, { health: 'dead' }).sessions.map(({ id }) => id)).toEqual(['crashed', 'new']);
});

test('a set splits the count, and what is not placed sits in the first column', () => {
  const placed = (id, subState) =>
    session('waiting', { id, wait: wait('turn', { placement: { subState, notSorted: null } }) });
  const sessions = [
    placed('a', 'act'),
    placed('b', 'gone'),
    session('waiting', { id: 'c' }),
    session('dialog', { id: 'd' }),
  ];
  const status = statusOf(sessions, { states: PRESET, rows: [need({ kind: 'credential' })] });
  expect(status.columns.map(({ count }) => count)).toEqual([3, 2]);
  expect(status.sessions.map(({ subState, notSorted }) => [subState, notSorted])).toEqual([
    ['act', null],
    ['decision', 'the set no longer has "gone"'],
    ['decision', 'its host has not placed it'],
    ['decision', null],
  ]);
  expect(JSON.stringify(statusOf(sessions, { rows: [need()] }))).not.toMatch(/subState|notSorted/);
});
