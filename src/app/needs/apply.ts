import type { FilePart } from '../../../schemas/evidence';
import { type Need, needSchema } from '../../../schemas/need';
import { Refused } from '../../domain/errors';
import { same } from '../../domain/hash';
import { destructionIn } from '../../domain/needs/risk';
import type { NeedView } from '../../domain/needs/view';
import { keyOf, partIn } from '../../domain/rulings/ruling';
import { applyOnOf, describeDoubted, digestOf, type NeedWithRulings, needStateOf } from '../../domain/rulings/state';
import { describeRuling } from '../../domain/rulings/wording';
import { whyNotUnderstood } from '../../domain/shape/validate';
import { iso, millis } from '../../domain/time';
import { assertLocksOwned, withLock } from '../../store/files/write';
import { readPeerNote } from '../../system/state/notes';
import type { Context } from '../context/context';
import { NOT_APPLIED, progressOf, recordDone, recordProgress } from '../evidence/application';
import { applyEvidence, evidenceStateOf, revertEvidence, type WayBack } from '../evidence/apply';
import { linksAtAdd } from '../evidence/reach';
import { withUnreadAtPeers } from '../sync/peer-gaps';
import { findNeed, type NeedRef } from './find';
import { peerName, peerThatMayHaveRuling } from './other-hosts';
import { whyPersonOnly } from './plain-diff';
import { whyAgainstPerson } from './repeats';
import { partPlanHere, present } from './show';

function notDone(verb: 'applied' | 'reverted', { id }: Need, reason: string, hint: string): never {
  throw new Refused(`${id} was not ${verb}: ${reason}.`, hint);
}

/** Throws unless the ruling in force chooses the diff, and the files are on this host. */
function assertChosen(context: Context, stored: NeedWithRulings): void {
  const found = withUnreadAtPeers(context, stored);
  const { need, unreadableRulings } = found;
  const { status, inForce, disputed, doubted } = needStateOf(found);
  const refuse = (reason: string, hint: string): never => notDone('applied', need, reason, hint);
  const wait = `with \`needs wait ${need.id}\`.`;
  if (need.evidence.files.length === 0) refuse('it has no diff', 'Act on the ruling yourself.');
  const unknown = whyNotUnderstood(needSchema, need);
  if (unknown) refuse(unknown, 'Upgrade needs on this host.');
  if (doubted[0] && inForce?.by !== 'person') refuse(describeDoubted(need, doubted[0]), `Wait ${wait}`);
  if (status === 'open' && disputed)
    refuse('the person answered differently on two machines', `Wait for their next ruling ${wait}`);
  if (status === 'open') refuse('it has no ruling yet', `Wait for one ${wait}`);
  if (status === 'withdrawn') refuse('it was withdrawn', 'Ask again if the change is still wanted.');
  if (unreadableRulings[0]) refuse(`${unreadableRulings[0]} cannot be read`, 'Mend it, or sync it again.');
  if (keyOf(inForce) === '' || keyOf(inForce) !== applyOnOf(need)) {
    const reason = `the diff belongs to option "${applyOnOf(need)}", but ${describeRuling(need, inForce)}`;
    refuse(reason, 'Follow the ruling, and leave this diff.');
  }
  if (need.pane.host !== context.store.host) refuse(`its files are on ${need.pane.host}`, 'Run this there.');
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
function assertRulingSuffices(context: Context, found: NeedWithRulings): void {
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
  const hint = 'Leave the files as they are. Ask again as blocking, or have the person rule on this need.';
  notDone('applied', need, `only ${by === 'agent' ? 'an agent' : 'its default'} chose the diff, and ${reason}`, hint);
}

/** A ruling allows a diff and does not force it, so a diff may be reverted even while the ruling chooses it. */
function assertRevertible(found: NeedWithRulings, here: string): void {
  const { need, rulings, unreadableRulings } = found;
  const refuse = (reason: string, hint: string): never => notDone('reverted', need, reason, hint);
  if (need.evidence.files.length === 0) refuse('it has no diff', 'Undo what was done yourself.');
  if (unreadableRulings[0]) refuse(`${unreadableRulings[0]} cannot be read`, 'Mend it, or sync it again.');
  if (rulings.length === 0 && needStateOf(found).status === 'open') {
    refuse('it has no ruling yet, so `needs apply` has changed nothing', 'Undo an edit made by hand yourself.');
  }
  if (need.pane.host !== here) refuse(`its files are on ${need.pane.host}`, 'Run this there.');
}

export interface Applied extends NeedView {
  /** The files that this run changed; none where there was nothing left to do. */
  changed: string[];
}

function partInForce(found: NeedWithRulings): FilePart[] | undefined {
  return partIn(needStateOf(found).outcome).only;
}

export function applyNeed(context: Context, ref: NeedRef): Applied {
  const { need } = findNeed(context, ref);
  // A lock of its own: two runs must not both add a hunk, and a large apply must not delay rulings.
  return withLock(context.store, 'apply', (locked) => {
    const found = findNeed(context, need);
    assertChosen(context, found);
    assertRulingSuffices(context, found);
    const only = partInForce(found);
    const plan = partPlanHere(context, found);
    if (plan?.leftInFiles) {
      const hint = `Run \`needs revert ${need.id}\`, and then this again.`;
      notDone('applied', need, 'the files hold some of the diff that the ruling leaves', hint);
    }
    const confirm = (wayBack: WayBack): void => {
      // Old modes and link targets are recorded before any file changes, or a kill would lose them for good.
      recordProgress(context, need, (progress) => ({ ...progress, ...joined(progress, wayBack) }));
      // Staging large files takes long enough for the person to change the ruling, or for the lock to be broken.
      const latest = findNeed(context, need);
      assertChosen(context, latest);
      if (digestOf(latest.need) !== digestOf(found.need) || !same(partInForce(latest), only))
        notDone('applied', need, 'its ruling changed meanwhile', 'Run this again.');
      assertLocksOwned(locked);
    };
    const { changed } = applyEvidence(plan?.toApply ?? found.need.evidence.files, confirm, linksAtAdd(found.need));
    recordDone(context, need, (progress) => ({
      ...progress,
      only,
      appliedAt: (changed.length === 0 && progress.appliedAt) || iso(context.now()),
    }));
    return { ...present(context, found), changed };
  });
}

/** A run that finishes a killed one sees only the files that are left, so the earlier run's records must be kept. */
function joined(earlier: WayBack, later: WayBack): WayBack {
  const originals = new Map([...earlier.originals, ...later.originals].map((original) => [original.path, original]));
  return { originals: [...originals.values()], folders: [...new Set([...earlier.folders, ...later.folders])] };
}

export function revertNeed(context: Context, ref: NeedRef): Applied {
  const { need } = findNeed(context, ref);
  return withLock(context.store, 'apply', (locked) => {
    const found = findNeed(context, need);
    assertRevertible(found, context.store.host);
    const wayBack = progressOf(context, need);
    const confirm = (): void => assertLocksOwned(locked);
    const files = partPlanHere(context, found)?.toRevert ?? found.need.evidence.files;
    const { changed } = revertEvidence(files, wayBack, confirm, linksAtAdd(found.need));
    recordDone(context, need, () => NOT_APPLIED);
    return { ...present(context, found), changed };
  });
}
