import type { Need } from '../../../schemas/need';
import { isAsker, restampHint } from '../../domain/caller';
import { NeedsError, Refused } from '../../domain/errors';
import { overruledWarning } from '../../domain/evidence/overruled';
import { same } from '../../domain/hash';
import { assertAmendable, changesBetween, formOf, nextAmendment, revisedAsk } from '../../domain/needs/amendment';
import { summaryOf, viewOf } from '../../domain/needs/view';
import { digestOf, type NeedWithRulings, needStateOf } from '../../domain/rulings/state';
import { isMapping, mappingIn } from '../../domain/shape/values';
import { iso, millis, timeAfter } from '../../domain/time';
import type { Added } from '../../domain/words/needs';
import { withLock } from '../../store/files/write';
import { liveNeeds } from '../../store/index/needs';
import { addToSessionIndex, needIdsOfSession, sessionIndexFolder } from '../../store/index/session-needs';
import { NEEDS } from '../../store/kinds/all';
import { noteStancesOf } from '../../store/proof/proof';
import { NeedReader } from '../../store/records/need-reader';
import { create, firstVersion, update } from '../../store/records/update';
import { type Store, storeExists } from '../../store/store';
import type { Context } from '../context/context';
import { announce, passGate, pinned } from '../events/events';
import { NOT_APPLIED, progressOf, recordProgress } from '../evidence/application';
import { type AddOptions, draftNeed, drawId, type NeedDraft } from './draft-need';
import { findNeed, type NeedRef, withNeed } from './find';
import { releasePictures, storePictures } from './pictures';
import { assertDefaultAgrees, Repeats } from './repeats';
import { present } from './show';

/** The open need that has this key on this host. */
function openWithKey(context: Context, key: string): NeedWithRulings | undefined {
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

/** Puts a draft in the place of an open ask. Gives nothing where the need has changed since it was `seen`. */
function replaceAsk(context: Context, seen: NeedWithRulings, draft: NeedDraft, dryRun = false): Added | undefined {
  const { need: drafted, pictures, ...derived } = draft;
  const { caller, store } = context;
  assertAmendable(seen);
  const next = withAskOf(seen.need, drafted, context.now());
  const isRepeat = same(next, seen.need);
  const isChanged = next.amended !== seen.need.amended;
  const repeats = new Repeats(context, next);
  if (isChanged) assertDefaultAgrees(next, repeats);
  const isNewDiff = !same(next.evidence.files, seen.need.evidence.files);
  // The need has the only copy of its diff, so replacing one that is in the files would leave no way to revert it.
  const warning = isNewDiff && overruledWarning(present(context, seen));
  if (warning) {
    const hint = `${warning} Or withdraw it, and ask afresh with \`needs add\`.`;
    throw new Refused(`The diff of ${next.id} cannot be replaced while it is in the files.`, hint);
  }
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
    const now = context.now();
    storePictures(needReader.store, next, pictures, now);
    if (isRepeat) return found;
    addToSessionIndex(needReader.store, { ...next, digest: digestOf(next) });
    // `lastEdit` is what makes this form of the ask win a merge.
    const need = update(needReader.needs, next.id, { by: caller.role, now }, (_, lastEdit) => ({ ...next, lastEdit }));
    releasePictures(needReader.store, found.need, next, now);
    return { ...found, need: need ?? next };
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

const MOST_DRAWS = 1000;

function openTwin({ caller, store }: Context, digest: string, key: string | undefined): NeedWithRulings | undefined {
  // An ask with a key is matched by that key, not by its content.
  if (key) return undefined;
  const filed = caller.filed?.filter((own) => own.digest === digest).map(({ id }) => id) ?? [];
  const ids = [...filed, ...(caller.sessionId ? needIdsOfSession(store, caller.sessionId, digest) : [])];
  if (ids.length === 0) return undefined;
  const needReader = new NeedReader(store);
  return ids
    .flatMap((id) => needReader.family(id))
    .find((found) => {
      const state = needStateOf(found);
      return state.digest === digest && state.status === 'open' && isAsker(found.need, caller);
    });
}

function file(store: Store, drafted: Need, digest: string, by: string): Need {
  const now = millis(drafted.createdAt);
  for (let draw = 0, { id } = drafted; draw < MOST_DRAWS; draw++, id = drawId(now)) {
    const need = firstVersion(store, { ...drafted, id, wantsProof: true }, { by, now });
    // Index it first: an index entry with no need is harmless, but a need with no entry would miss its ruling.
    addToSessionIndex(store, { ...need, digest });
    if (create(store, NEEDS, id, need)) return need;
  }
  throw new NeedsError('fault', "This minute's ids are all taken.", 'Ask again in a minute.');
}

/** Gives nothing where another process has just filed a need under the same key. */
function addNew(context: Context, draft: NeedDraft, options: AddOptions): Added | undefined {
  const { caller, store } = context;
  const { need: drafted, pictures, ...derived } = draft;
  const repeats = new Repeats(context, drafted);
  const digest = digestOf(drafted);
  const { key } = drafted;
  // Asking again for a need that is still open files nothing, and only gives its id.
  if (drafted.level === 'optional' && !openTwin(context, digest, key)) assertDefaultAgrees(drafted, repeats);
  const earlier = repeats.earlier();
  const outcome = (need: Need, twin?: NeedWithRulings): Added => {
    const found = twin ?? { need, rulings: [], unreadableRulings: [] };
    const view = viewOf(found, need.evidence.files.length > 0 ? 'fresh' : 'none', context.now());
    return { ...derived, view: { ...view, ...earlier }, isRepeat: twin !== undefined };
  };
  if (options.dryRun) return outcome(drafted, openTwin(context, digest, key));
  passGate(context, 'before:need.add', () =>
    openTwin(context, digest, key) ? undefined : { ...summaryOf(drafted), by: caller.role },
  );
  const fileOnce = (locked: Store): Added | undefined => {
    if (key && openWithKey({ ...context, store: locked }, key)) return undefined;
    const twin = openTwin(context, digest, key);
    storePictures(locked, twin?.need ?? drafted, pictures, context.now());
    return twin ? outcome(twin.need, twin) : outcome(file(locked, drafted, digest, caller.role));
  };
  const lock = key ? NEEDS.folder : caller.sessionId && sessionIndexFolder(store, caller.sessionId);
  const added = lock ? withLock(store, lock, fileOnce) : fileOnce(store);
  if (added && !added.isRepeat) announce(context, 'need.added', { ...summaryOf(added.view), by: caller.role });
  return added;
}

export function addNeed(context: Context, ask: unknown, options: AddOptions = {}): Added {
  const draft = pinned(context, 'draft', () => draftNeed(context, ask, options));
  const { need } = draft;
  for (;;) {
    const open = need.key ? openWithKey(context, need.key) : undefined;
    // The same ask keeps its deadline, or a job that repeats it would put the default off for ever.
    const { decideBy } = open && digestOf(open.need) === digestOf(need) ? open.need : need;
    const added = open
      ? replaceAsk(context, open, { ...draft, need: { ...need, decideBy } }, options.dryRun)
      : addNew(context, draft, options);
    if (added) return added;
  }
}
