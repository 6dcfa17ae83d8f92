import type { FilePart } from '../../../schemas/evidence';
import { Refused } from '../../domain/errors';
import { same } from '../../domain/hash';
import type { NeedView } from '../../domain/needs/view';
import { assertChosen, assertRevertible } from '../../domain/rulings/applying';
import { digestOf, type NeedWithRulings, needStateOf } from '../../domain/rulings/state';
import { iso } from '../../domain/time';
import { withLock } from '../../store/files/lock';
import { assertLocksOwned } from '../../store/files/write';
import type { Context } from '../context/context';
import { NOT_APPLIED, progressOf, recordDone, recordProgress } from '../evidence/application';
import { applyEvidence, revertEvidence, type WayBack } from '../evidence/apply';
import { linksAtAdd } from '../evidence/links';
import { withUnreadAtPeers } from '../sync/peer-gaps';
import { findNeed, type NeedRef } from './find';
import { assertRulingSuffices } from './person-only';
import { partPlanHere, present } from './show';

export interface Applied extends NeedView {
  /** The files that this run changed; none where there was nothing left to do. */
  changed: string[];
}

function partInForce(found: NeedWithRulings): FilePart[] | undefined {
  return needStateOf(found).inForce?.only;
}

export function applyNeed(context: Context, ref: NeedRef): Applied {
  const { need } = findNeed(context, ref);
  // A lock of its own: two runs must not both add a hunk, and a large apply must not hold up rulings.
  return withLock(context.store, 'apply', (locked) => {
    const found = findNeed(context, need);
    assertChosen(withUnreadAtPeers(context, found), context.store.host);
    assertRulingSuffices(context, found);
    const only = partInForce(found);
    const plan = partPlanHere(context, found);
    if (plan?.leftInFiles) {
      const hint = `Run \`needs revert ${need.id}\`, and then this again.`;
      throw new Refused(`${need.id} was not applied: the files hold some of the diff that the ruling leaves.`, hint);
    }
    const confirm = (wayBack: WayBack): void => {
      // Recorded before any file changes, as a kill would lose it for good.
      recordProgress(context, need, (progress) => ({ ...progress, ...joined(progress, wayBack) }));
      // Staging large files takes long enough for the person to change the ruling, or for the lock to be broken.
      const latest = findNeed(context, need);
      assertChosen(withUnreadAtPeers(context, latest), context.store.host);
      if (digestOf(latest.need) !== digestOf(found.need) || !same(partInForce(latest), only))
        throw new Refused(`${need.id} was not applied: its ruling changed meanwhile.`, 'Run this again.');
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
