import { type Need, needSchema } from '../../../schemas/need';
import { whyAgentMayNotRule, withAgentNotice } from '../../domain/caller';
import { Refused } from '../../domain/errors';
import { destructionIn } from '../../domain/needs/risk';
import { applyOnOf, type NeedWithRulings, needStateOf } from '../../domain/rulings/state';
import { whyNotUnderstood } from '../../domain/shape/validate';
import { millis } from '../../domain/time';
import { readPeerNote } from '../../system/state/peer-notes';
import type { Context } from '../context/context';
import { evidenceStateOf } from '../evidence/apply';
import { lostFiles } from './evidence-facts';
import { peerName, peerThatMayHaveRuling } from './other-hosts';
import { whyNotPlain } from './plain-diff';
import { whyAgainstPerson } from './repeats';

/** Why only the person may approve a stored need's diff. It asks the disk, as the record may be old or another tool's. */
export function whyPersonOnly(context: Context, need: Need): string | undefined {
  const { evidence, pane } = need;
  if (evidence.files.length === 0) return undefined;
  if (pane.host !== context.store.host) return `its files are on ${pane.host}, so they cannot be shown to be plain`;
  const guarded = whyNotPlain(context, pane.cwd, need);
  if (guarded) return `its diff is not plain: ${guarded}`;
  const [lost] = lostFiles(evidence, context.env);
  return lost && `it is not reversible: git could not restore ${lost}`;
}

/** The person may rule on whatever they can read. An agent may not where a part of it is unknown or unreadable. */
export function assertMayRule(context: Context, { need, unreadableRulings: [unread] }: NeedWithRulings): void {
  const { caller, config } = context;
  if (caller.role !== 'agent') return;
  const hint = 'Leave it to the person.';
  const notAllowed = whyAgentMayNotRule(need, caller, config.agentsMayRule);
  const reason =
    notAllowed ??
    whyNotUnderstood(needSchema, need) ??
    (unread && `${unread} cannot be read`) ??
    whyPersonOnly(context, need);
  if (reason)
    throw new Refused(`You may not rule on ${need.id}: ${reason}.`, notAllowed ? withAgentNotice(hint, caller) : hint);
}

function whyTakenTooSoon(context: Context, need: Need): string | undefined {
  const { env, store, config } = context;
  const unreached = config.peers.filter((peer) => {
    const note = readPeerNote(env, store.root, peer);
    return note?.failure && millis(note.syncedAt) < millis(need.decideBy);
  });
  const peer = peerThatMayHaveRuling(context, need, unreached);
  return (
    peer && `the peer ${peerName(peer)}, which may hold the person's ruling, has not been synced since the deadline`
  );
}

/**
 * Before `apply`, checks again that a default or an agent was allowed to choose the diff. Neither has proof, and the
 * files or the config may have changed since.
 */
export function assertRulingSuffices(context: Context, found: NeedWithRulings): void {
  const { need } = found;
  const by = needStateOf(found).inForce?.by;
  if (by === 'person') return;
  const isAllowed = by !== 'agent' || context.config.agentsMayRule.some((kind) => kind === need.kind);
  const reason =
    whyPersonOnly(context, need) ??
    destructionIn(need) ??
    (by === 'default' ? whyTakenTooSoon(context, need) : undefined) ??
    (isAllowed
      ? whyAgainstPerson(context, need, applyOnOf(need))
      : `the config's agentsMayRule does not list ${need.kind}`);
  if (!reason || evidenceStateOf(need.evidence.files) === 'applied') return;
  throw new Refused(
    `${need.id} was not applied: only ${by === 'agent' ? 'an agent' : 'its default'} chose the diff, and ${reason}.`,
    'Leave the files as they are. Ask again as blocking, or have the person rule on this need.',
  );
}
