import type { Need } from '../../../schemas/need';
import { isAsker, restampHint } from '../../domain/caller';
import { NeedsError, Refused } from '../../domain/errors';
import { overruledWarning } from '../../domain/evidence/overruled';
import { same } from '../../domain/hash';
import { assertAmendable, changesBetween, formOf, nextAmendment, revisedAsk } from '../../domain/needs/amendment';
import { summaryOf } from '../../domain/needs/view';
import { digestOf, type NeedWithRulings, needStateOf } from '../../domain/rulings/state';
import { isMapping, mappingIn } from '../../domain/shape/values';
import { iso, timeAfter } from '../../domain/time';
import type { Added } from '../../domain/words/needs';
import { liveNeeds } from '../../store/index/needs';
import { addToSessionIndex } from '../../store/index/session-needs';
import { noteStancesOf } from '../../store/proof/rulings';
import type { NeedReader } from '../../store/records/need-reader';
import { update } from '../../store/records/update';
import { storeExists } from '../../store/store';
import type { Context } from '../context/context';
import { announce, passGate } from '../events/events';
import { NOT_APPLIED, progressOf, recordProgress } from '../evidence/application';
import { type AddOptions, draftNeed, type NeedDraft } from './draft-need';
import { findNeed, type NeedRef, withNeed } from './find';
import { releasePictures, storePictures } from './pictures';
import { assertDefaultAgrees, Repeats } from './repeats';
import { present } from './show';

/** The open need that has this key on this host. */
export function openWithKey(context: Context, key: string): NeedWithRulings | undefined {
  const { store } = context;
  if (!storeExists(store)) return undefined;
  return liveNeeds(store, context.now())
    .current.filter((row) => row.key === key && row.status === 'open' && row.pane.host === store.host)
    .map((row) => findNeed(context, row))
    .find((found) => needStateOf(found).status === 'open');
}

/** The need with the draft's ask in place of its own. It keeps its id, its creation time and what its asker has seen. */
function withAskOf(need: Need, drafted: Need, now: number): Need {
  const { id, createdAt, seenAt, withdrawnAt, pane, ...ask } = drafted;
  const isMoved = !same({ ...pane, stampedAt: '' }, { ...need.pane, stampedAt: '' });
  const changes = changesBetween(formOf(need), formOf(drafted));
  return {
    ...need,
    applyOn: undefined,
    ...ask,
    ...(isMoved && { pane: { ...pane, stampedAt: timeAfter(now, [need.pane.stampedAt]) } }),
    ...(changes.length > 0 && { amended: nextAmendment(need.amended, changes, iso(now)) }),
  };
}

/** The need has the only copy of its diff, so replacing one that is in the files would leave no way to revert it. */
function assertDiffIsOut(context: Context, found: NeedWithRulings): void {
  const warning = overruledWarning(present(context, found));
  if (!warning) return;
  const hint = `${warning} Or withdraw it, and ask afresh with \`needs add\`.`;
  throw new Refused(`The diff of ${found.need.id} cannot be replaced while it is in the files.`, hint);
}

function write(context: Context, { needs, store }: NeedReader, need: Need, next: Need): Need {
  const now = context.now();
  addToSessionIndex(store, { ...next, digest: digestOf(next) });
  // `lastEdit` is what makes this form of the ask win a merge.
  const written = update(needs, need.id, { by: context.caller.role, now }, (_, lastEdit) => ({ ...next, lastEdit }));
  releasePictures(store, need, next, now);
  return written ?? next;
}

/** Puts a draft in the place of an open ask. Gives nothing where the need has changed since it was `seen`. */
export function replaceAsk(
  context: Context,
  seen: NeedWithRulings,
  draft: NeedDraft,
  dryRun = false,
): Added | undefined {
  const { need: drafted, pictures, ...derived } = draft;
  const { caller, store } = context;
  assertAmendable(seen);
  const next = withAskOf(seen.need, drafted, context.now());
  const isRepeat = same(next, seen.need);
  const isChanged = next.amended !== seen.need.amended;
  const repeats = new Repeats(context, next);
  if (isChanged) assertDefaultAgrees(next, repeats);
  const isNewDiff = !same(next.evidence.files, seen.need.evidence.files);
  if (isNewDiff) assertDiffIsOut(context, seen);
  const outcome = (found: NeedWithRulings): Added => {
    const view = { ...present(context, found), ...repeats.earlier() };
    return { ...derived, view, isRepeat: !isChanged, isAmendment: isChanged };
  };
  if (dryRun) return outcome({ ...seen, need: next });
  const details = { ...summaryOf(next), by: caller.role };
  if (isChanged) passGate(context, 'before:need.add', () => ({ ...details, amends: true }));
  const amended = withNeed(context, seen.need, (found, needReader) => {
    if (!same(found.need, seen.need) || needStateOf(found).status !== 'open') return undefined;
    assertAmendable(found);
    storePictures(needReader.store, next, pictures, context.now());
    return isRepeat ? found : { ...found, need: write(context, needReader, found.need, next) };
  });
  if (!amended) return undefined;
  noteStancesOf(store, amended, context.now());
  // The old diff may have been taken out by hand, and its record must not make the new one look applied.
  if (isNewDiff && progressOf(context, seen.need).appliedAt) recordProgress(context, next, () => NOT_APPLIED);
  if (isChanged) announce(context, 'need.amended', details);
  return outcome(amended);
}

/** Revises the caller's open ask. What `revision` leaves out stays as it is. */
export function amendNeed(context: Context, ref: NeedRef, revision: unknown, options: AddOptions = {}): Added {
  const found = findNeed(context, ref);
  const { need } = found;
  if (!isAsker(need, context.caller)) throw new Refused(`Only its asker may amend ${need.id}.`, restampHint(need));
  assertAmendable(found);
  if (isMapping(revision) && Object.values({ ...revision, '': options.diff }).every((value) => value === undefined)) {
    throw new NeedsError(
      'usage',
      'The amendment is empty.',
      "Give what has changed, such as --why '…' or --diff FILE.",
    );
  }
  const draft = draftNeed(context, revisedAsk(need, revision), options, need);
  const { key } = draft.need;
  const rival = key && mappingIn(revision).key ? openWithKey(context, key)?.need : undefined;
  if (rival && rival.id !== need.id) {
    throw new Refused(`The key ${key} belongs to ${rival.id}, which is open.`, 'Choose another key.');
  }
  return replaceAsk(context, found, draft, options.dryRun) ?? amendNeed(context, need, revision, options);
}
