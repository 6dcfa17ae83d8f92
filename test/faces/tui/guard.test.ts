import { expect, test } from 'vitest';
import { NEXT_REPEAT_MS } from '../../../src/faces/tui/guard';
import { press, release } from '../../../src/faces/tui/press';
import { opened, withStatusResult } from '../../../src/faces/tui/selection';

const REACH = { page: 1, most: 0 };
const needOf = (id, kind = 'choice') => ({
  id,
  kind,
  status: 'open',
  pane: { cwd: '/shop' },
  options: [{ key: 'y' }, { key: 'n' }],
  rulings: [],
  evidence: { files: [] },
});
const statusResultOf = (needs) => ({
  status: {
    columns: [{ id: 'all' }],
    needs,
    sessions: [],
    board: [],
    hosts: [],
    quota: [],
    blindSpots: [],
    replies: [],
    snoozed: [],
    undelivered: [],
    unreadable: [],
  },
});
const inboxOf = (...needs) => opened(statusResultOf(needs), 100);

/** Presses each `[name, time]`, as the open inbox would. It gives the times of those that ruled, and what was said. */
function play(start, strokes) {
  let state = start;
  const ruled = [];
  const take = ({ effect, ...next }, at) => {
    if (effect?.action?.operation === 'needs.rule') ruled.push(at);
    state = next;
  };
  for (const [index, [name, at]] of strokes.entries()) {
    state = { ...state, loaded: { ask: state.selected.need } };
    take(press(state, { name, text: name.length === 1 ? name : '', at, inBurst: false }, REACH), at);
    if ((strokes[index + 1]?.[1] ?? Number.POSITIVE_INFINITY) >= at + NEXT_REPEAT_MS) take(release(state, REACH), at);
  }
  return { ruled, said: state.message?.lines.join('\n') };
}

const taps = (name, ...times) => times.map((at) => [name, at]);
const held = (name, delay, gap) => taps(name, 1000, ...Array.from({ length: 60 }, (_, n) => 1000 + delay + n * gap));
const TOO_QUICK = expect.stringContaining('Too quick');

test.each([
  [250, 30],
  [500, 90],
  [660, 190],
])('a held key that repeats after %i ms, every %i ms, rules once and confirms nothing', (delay, gap) => {
  expect(play(inboxOf(needOf('a')), held('y', delay, gap))).toEqual({ ruled: [1000], said: TOO_QUICK });
  expect(play(inboxOf(needOf('a', 'spend')), held('y', delay, gap))).toEqual({ ruled: [], said: TOO_QUICK });
});

test('the same key each half second rules each time, and a double tap is told that it did not', () => {
  expect(play(inboxOf(needOf('a')), taps('y', 1000, 1500, 2000)).ruled).toEqual([1000, 1500, 2000]);
  expect(play(inboxOf(needOf('a')), taps('y', 1000, 1300))).toEqual({ ruled: [1000], said: TOO_QUICK });
  expect(play(inboxOf(needOf('a', 'spend')), taps('y', 1000, 1500)).ruled).toEqual([1500]);
  expect(play(inboxOf(needOf('a', 'spend')), taps('y', 1000, 1100))).toEqual({ ruled: [], said: TOO_QUICK });
});

test('Enter twice sends a note alone, but a held Enter does not', () => {
  const note = [...taps('m', 500), ...taps('x', 600)];
  expect(play(inboxOf(needOf('a')), [...note, ...taps('enter', 1000, 1100)]).ruled).toEqual([1100]);
  expect(play(inboxOf(needOf('a')), [...note, ...held('enter', 250, 30)]).ruled).toEqual([]);
});

test('a key works as soon as the inbox is up, unless it was typed ahead', () => {
  expect(play(inboxOf(needOf('a')), taps('y', 101)).ruled).toEqual([101]);
  expect(play(inboxOf(needOf('a')), taps('y', 0))).toEqual({ ruled: [], said: TOO_QUICK });
});

test('an arrival holds up only the rows that it moved', () => {
  const [a, b, c] = ['a', 'b', 'c'].map((id) => needOf(id));
  const after = (...needs) =>
    play(withStatusResult(inboxOf(a, b), statusResultOf(needs), 1000), [...taps('j', 1100), ...taps('y', 1400)]);
  expect(after(a, b, c).ruled).toEqual([1400]);
  expect(after(a, c, b)).toEqual({ ruled: [], said: TOO_QUICK });
});

test('R on an ask with no recommendation rules nothing, and says why', () => {
  expect(play(inboxOf(needOf('a')), taps('R', 1000))).toEqual({ ruled: [], said: 'This ask has no recommendation.' });
});
