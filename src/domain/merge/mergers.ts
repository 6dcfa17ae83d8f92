import type { Line } from '../../../schemas/board';
import type { Need, Pane } from '../../../schemas/need';
import type { PictureRecord } from '../../../schemas/picture';
import type { ReplyRecord } from '../../../schemas/reply';
import { type Entry, entryIdOf, inOrder, originOf, partsOf } from '../board/entries';
import { canonical, same, sha256 } from '../hash';
import { firstIdOf, identityOf, idRank, nextIdOf } from '../needs/ids';
import { by, greater } from '../order';
import { seenCommentsOf } from '../rulings/news';
import { isRuledElsewhere, RULED_ELSEWHERE } from '../rulings/state';
import { millis } from '../time';
import {
  byStamp,
  contentOf,
  hasSeen,
  joined,
  type Merger,
  type StampedMerger,
  succeeds,
  type Version,
  versionOf,
} from './stamps';

// How two versions of a record merge, for each kind in which the newest does not simply win. First, a need.

/** All that is not merged by a rule of its own: the ask, and any keys that we do not know. */
function askOf(need: Need): unknown {
  const { id, firstId, displaced, pane, seenAt, seenRuling, seenComments, withdrawnAt, lastEdit, ...ask } =
    contentOf(need);
  return ask;
}

// An acknowledgement or a restamp is a newer write, but it must not undo an edit of the ask made elsewhere.
const byAsk = by<Need>(
  (need) => millis(need.lastEdit?.at ?? need.createdAt),
  (need) => canonical([askOf(need), need.lastEdit]),
);
const byPane = by<Pane>((pane) => millis(pane.stampedAt), canonical);
const byAcknowledgement = by<Need>(
  (need) => millis(need.seenAt),
  (need) => canonical([need.seenAt, need.seenRuling]),
);
const byNeedWrite = byStamp<Need>(() => '');

/** The earlier of two times, of which either may be missing. */
function earliest(a: string | undefined, b: string | undefined): string | undefined {
  return [a, b].filter(Boolean).sort(by((text) => millis(text) || 0, String))[0];
}

function mergeNeeds(a: Version<Need>, b: Version<Need>): Version<Need> {
  const { id, firstId } = greater<Need>(a, b, by(idRank));
  const { seenAt, seenRuling } = greater<Need>(a, b, byAcknowledgement);
  const displaced = [...new Set([...(a.displaced ?? []), ...(b.displaced ?? [])])].sort();
  const content: Need = {
    ...greater<Need>(a, b, byAsk),
    id,
    firstId,
    displaced: displaced.length > 0 ? displaced : undefined,
    pane: greater(a.pane, b.pane, byPane),
    seenAt,
    seenRuling,
    seenComments: seenCommentsOf(a, b),
    withdrawnAt: earliest(a.withdrawnAt, b.withdrawnAt) ?? '',
  };
  const winner = greater(a, b, byNeedWrite);
  return joined(content, winner, winner === a ? b : a);
}

function needLoses(version: Version<Need>, rival: Version<Need>): boolean {
  if (!version.lastEdit || hasSeen(rival, version.lastEdit)) return false;
  const askLoses = byAsk(version, rival) < 0 && !same(askOf(version), askOf(rival));
  const paneLoses = version.pane.stampedAt === rival.pane.stampedAt && byPane(version.pane, rival.pane) < 0;
  return askLoses || paneLoses;
}

export const needMerger: StampedMerger<Need> = {
  prepare: (need) =>
    versionOf(need, (edited, lastEdit) => ({
      ...edited,
      // `isRuledElsewhere` knows another tool's closed need by its lack of a stamp, so record that before stamping.
      ...(isRuledElsewhere(edited) && { seenRuling: RULED_ELSEWHERE }),
      lastEdit,
    })),
  merge: mergeNeeds,
  loses: needLoses,
};

/** Separates different records that were given the same name. */
export interface Collisions<V> {
  identityOf(record: V): string;
  /** Takes one record for each identity. The first that it returns keeps the name. */
  part(records: V[]): { name: string; record: V }[];
}

function amended(need: Version<Need>, change: Partial<Need>): Version<Need> {
  return joined<Need>({ ...need, ...change }, need, need);
}

export const needCollisions: Collisions<Version<Need>> = {
  identityOf,
  part(needs) {
    const [oldest, ...later] = needs.toSorted(by(identityOf));
    if (!oldest) return [];
    const moved = later.map((need) => amended(need, { id: nextIdOf(need), firstId: firstIdOf(need) }));
    const displaced = [...new Set([...(oldest.displaced ?? []), ...moved.map((need) => need.id)])].sort();
    return [amended(oldest, { displaced }), ...moved].map((record) => ({ name: record.id, record }));
  },
};

// A line of the board.

/** All but the value, which merges by rules of its own. */
function labelOf(line: Line): unknown {
  const { value: _value, pushed: _pushed, put: _put, order: _order, ...label } = contentOf(line);
  return label;
}

const byLineWrite = byStamp<Line>(labelOf);
const byPut = by<Line>(
  ({ put }) => millis(put.at),
  ({ put }) => put.revision,
  ({ put }) => put.writer,
  ({ put }) => put.popped,
  ({ value }) => value,
);

const byOrder = by<Line>(
  ({ order }) => millis(order?.at),
  ({ order }) => canonical(order ?? null),
);

function partsById(line: Line): Map<string, Entry> {
  return new Map(partsOf(line).map((part) => [entryIdOf(part), part]));
}

/** Drops each entry that `other` has seen but no longer has: it was popped or overwritten there. */
function survivors(line: Version<Line>, other: Version<Line>): Entry[] {
  const present = partsById(other);
  return line.pushed.filter((entry) => present.has(entryIdOf(entry)) || !hasSeen(other, originOf(entry)));
}

function mergeLines(a: Version<Line>, b: Version<Line>): Version<Line> {
  const { value, put } = greater<Line>(a, b, byPut);
  const { order } = greater<Line>(a, b, byOrder);
  const winner = greater(a, b, byLineWrite);
  const loser = winner === a ? b : a;
  // The text that comes last is kept: the newest rewording, or else the winner's, which may have been edited by hand.
  const surviving = [...survivors(loser, winner), ...survivors(winner, loser)].sort(
    by(
      ({ edit }) => millis(edit?.at),
      ({ edit }) => edit?.writer ?? '',
      ({ at }) => millis(at),
      ({ writer, revision }) => `${writer} ${revision}`,
    ),
  );
  const pushed = inOrder([...new Map(surviving.map((entry) => [entryIdOf(entry), entry])).values()], order);
  return joined<Line>({ ...winner, value, put, pushed, order }, winner, loser);
}

/** Whether a rewording is lost: the other side has popped that entry, or has reworded it later. */
function rewordingLoses(line: Version<Line>, rival: Version<Line>): boolean {
  const unseen = line.pushed.filter(({ edit }) => edit && !hasSeen(rival, edit));
  const merged = unseen.length > 0 ? partsById(mergeLines(line, rival)) : undefined;
  return unseen.some((entry) => merged?.get(entryIdOf(entry))?.text !== entry.text);
}

function lineLoses(line: Version<Line>, rival: Version<Line>): boolean {
  if (succeeds(rival, line)) return false;
  const valueLoses =
    line.value !== '' && line.value !== rival.value && byPut(line, rival) < 0 && !hasSeen(rival, line.put);
  const labels = [line, rival].map(({ key, about, whose, dropped }) => (dropped ? null : [key, about, whose]));
  return valueLoses || rewordingLoses(line, rival) || (byLineWrite(line, rival) < 0 && !same(labels[0], labels[1]));
}

export const lineMerger: StampedMerger<Line> = {
  prepare: (line) => versionOf(line, (edited, write) => ({ ...edited, put: { ...write, popped: 0 } })),
  merge: mergeLines,
  loses: lineLoses,
};

// A reply.

const STEPS = ['acceptedAt', 'deliveredAt', 'expiredAt', 'clearedAt', 'heldBack'] as const;

/** What has become of a reply only moves forward: a step that either version has is kept, whatever the clocks say. */
export function progressOf(a: Partial<ReplyRecord>, b: Partial<ReplyRecord>): Partial<ReplyRecord> {
  const clears = new Map([...(a.clears ?? []), ...(b.clears ?? [])].map((clear) => [canonical(clear), clear]));
  return {
    ...Object.fromEntries(STEPS.map((step) => [step, earliest(a[step], b[step])])),
    clears: clears.size > 0 ? [...clears].sort(by(([text]) => text)).map(([, clear]) => clear) : undefined,
  };
}

const byReplyWrite = byStamp<ReplyRecord>((reply) => ({ ...reply, ...progressOf({}, {}), stamp: undefined }));

export const replyMerger: StampedMerger<ReplyRecord> = {
  prepare: (reply) => versionOf(reply, (edited) => edited),
  merge(a, b) {
    const winner = greater(a, b, byReplyWrite);
    return joined<ReplyRecord>({ ...winner, ...progressOf(a, b) }, winner, winner === a ? b : a);
  },
  loses: () => false,
};

// A picture.

type Use = PictureRecord['uses'][string];

const byTime = by<Use>(({ at }) => millis(at), canonical);

export function isShown({ uses }: Pick<PictureRecord, 'uses'>): boolean {
  return Object.values(uses).some((use) => use.isShown);
}

export function isIntact({ hash, data }: PictureRecord): boolean {
  return sha256(Buffer.from(data, 'base64')) === hash;
}

const byData = by<PictureRecord>(
  (picture) => Number(isIntact(picture)),
  ({ data }) => data,
);

/** Each need's last word on the picture counts, and the bytes stay while any need shows it. */
export const pictureMerger: Merger<PictureRecord> = {
  prepare: (picture) => picture,
  merge(a, b) {
    const all = [a, b].flatMap(({ uses }) => Object.entries(uses));
    const uses = Object.fromEntries(all.sort(([p, x], [q, y]) => (p === q ? byTime(x, y) : p < q ? -1 : 1)));
    return { hash: a.hash, uses, data: isShown({ uses }) ? greater(a, b, byData).data : '' };
  },
  loses: () => false,
};
