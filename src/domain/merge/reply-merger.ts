import type { ReplyRecord } from '../../../schemas/reply';
import { canonical } from '../hash';
import { by, greater } from '../order';
import { millis } from '../time';
import type { StampedMerger } from './merger';
import { byStamp, joined, versionOf } from './stamps';

const TIMES = ['acceptedAt', 'deliveredAt', 'expiredAt', 'clearedAt'] as const;

/** What has become of a reply only moves forward: a step that either version has is kept, whatever the clocks say. */
export function progressOf(a: Partial<ReplyRecord>, b: Partial<ReplyRecord>): Partial<ReplyRecord> {
  const first = (field: (typeof TIMES)[number] | 'heldBack'): string | undefined =>
    [a[field], b[field]].filter(Boolean).sort(by((text) => millis(text) || 0, String))[0];
  const clears = new Map([...(a.clears ?? []), ...(b.clears ?? [])].map((clear) => [canonical(clear), clear]));
  return {
    ...Object.fromEntries(TIMES.map((field) => [field, first(field)])),
    heldBack: first('heldBack'),
    clears: clears.size > 0 ? [...clears].sort(by(([text]) => text)).map(([, clear]) => clear) : undefined,
  };
}

const byWrite = byStamp<ReplyRecord>((reply) => ({ ...reply, ...progressOf({}, {}), stamp: undefined }));

export const replyMerger: StampedMerger<ReplyRecord> = {
  prepare: (reply) => versionOf(reply, (edited) => edited),
  merge(a, b) {
    const winner = greater(a, b, byWrite);
    return joined<ReplyRecord>({ ...winner, ...progressOf(a, b) }, winner, winner === a ? b : a);
  },
  loses: () => false,
};
