import type { Need, Pane } from '../../../schemas/need';
import { canonical, same } from '../hash';
import { idRank } from '../needs/ids';
import { by, greater } from '../order';
import { seenCommentsOf } from '../rulings/comments';
import { isRuledElsewhere, RULED_ELSEWHERE } from '../rulings/state';
import { millis } from '../time';
import type { StampedMerger } from './merger';
import { byStamp, contentOf, hasSeen, joined, type Version, versionOf } from './stamps';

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
const byWrite = byStamp<Need>(() => '');

function firstWithdrawal(a: Need, b: Need): string {
  return [a.withdrawnAt, b.withdrawnAt].filter(Boolean).sort(by(millis, String))[0] ?? '';
}

function merge(a: Version<Need>, b: Version<Need>): Version<Need> {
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
    withdrawnAt: firstWithdrawal(a, b),
  };
  const winner = greater(a, b, byWrite);
  return joined(content, winner, winner === a ? b : a);
}

function loses(version: Version<Need>, rival: Version<Need>): boolean {
  if (!version.lastEdit || hasSeen(rival, version.lastEdit)) return false;
  const askLoses = byAsk(version, rival) < 0 && !same(askOf(version), askOf(rival));
  const paneLoses = version.pane.stampedAt === rival.pane.stampedAt && byPane(version.pane, rival.pane) < 0;
  return askLoses || paneLoses;
}

export const needMerger: StampedMerger<Need> = {
  prepare: (need) =>
    versionOf(need, (edited, lastEdit) => ({
      ...edited,
      // Our first stamp would otherwise reopen a need that another tool closed.
      ...(isRuledElsewhere(edited) && { seenRuling: RULED_ELSEWHERE }),
      lastEdit,
    })),
  merge,
  loses,
};
