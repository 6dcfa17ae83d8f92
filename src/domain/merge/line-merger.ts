import type { Line } from '../../../schemas/board';
import { same } from '../hash';
import { by, greater } from '../order';
import { iso, millis } from '../time';
import type { StampedMerger } from './merger';
import { byStamp, contentOf, hasSeen, joined, succeeds, type Version, versionOf } from './stamps';

type Entry = Line['pushed'][number];

/** All but the value, which merges by rules of its own. */
function labelOf(line: Line): unknown {
  const { value: _value, pushed: _pushed, put: _put, ...label } = contentOf(line);
  return label;
}

const byWrite = byStamp<Line>(labelOf);
const byPut = by<Line>(
  ({ put }) => millis(put.at),
  ({ put }) => put.revision,
  ({ put }) => put.writer,
  ({ put }) => put.popped,
  ({ value }) => value,
);

/** Sorts in the order of pushing. */
function nameOf({ at, writer, revision }: Entry): string {
  return `${iso(millis(at))} ${writer} ${revision}`;
}

/** Drops each entry that `other` has seen but no longer holds: it was popped or overwritten there. */
function survivors(line: Version<Line>, other: Version<Line>): Entry[] {
  const held = new Set(other.pushed.map(nameOf));
  return line.pushed.filter((entry) => held.has(nameOf(entry)) || !hasSeen(other, entry));
}

function merge(a: Version<Line>, b: Version<Line>): Version<Line> {
  const { value, put } = greater<Line>(a, b, byPut);
  const winner = greater(a, b, byWrite);
  const loser = winner === a ? b : a;
  // The winner's entries come last, so that its text is kept where an entry was edited by hand.
  const surviving = [...survivors(loser, winner), ...survivors(winner, loser)];
  const entries = new Map(surviving.map((entry) => [nameOf(entry), entry]));
  const pushed = [...entries].sort(by(([name]) => name)).map(([, entry]) => entry);
  return joined<Line>({ ...winner, value, put, pushed }, winner, loser);
}

function loses(line: Version<Line>, rival: Version<Line>): boolean {
  if (succeeds(rival, line)) return false;
  const valueLoses =
    line.value !== '' && line.value !== rival.value && byPut(line, rival) < 0 && !hasSeen(rival, line.put);
  const labels = [line, rival].map(({ key, about, whose, dropped }) => (dropped ? null : [key, about, whose]));
  return valueLoses || (byWrite(line, rival) < 0 && !same(labels[0], labels[1]));
}

export const lineMerger: StampedMerger<Line> = {
  prepare: (line) => versionOf(line, (edited, write) => ({ ...edited, put: { ...write, popped: 0 } })),
  merge,
  loses,
};
