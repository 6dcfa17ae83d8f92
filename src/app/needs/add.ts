import type { Need } from '../../../schemas/need';
import { isAsker } from '../../domain/caller';
import { NeedsError } from '../../domain/errors';
import { summaryOf, viewOf } from '../../domain/needs/view';
import { digestOf, type NeedWithRulings, needStateOf } from '../../domain/rulings/state';
import { millis } from '../../domain/time';
import type { Added } from '../../domain/words/needs';
import { withLock } from '../../store/files/write';
import { addToSessionIndex, needIdsOfSession, sessionIndexFolder } from '../../store/index/session-needs';
import { NEEDS } from '../../store/kinds/all';
import { NeedReader } from '../../store/records/need-reader';
import { create, firstVersion } from '../../store/records/update';
import type { Store } from '../../store/store';
import type { Context } from '../context/context';
import { announce, passGate, pinned } from '../events/events';
import { type AddOptions, draftNeed, drawId, type NeedDraft } from './draft-need';
import { storePictures } from './pictures';
import { assertDefaultAgrees, Repeats } from './repeats';

const MOST_DRAWS = 1000;

function amending(): typeof import('./amend') {
  return require('./amend');
}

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
    if (key && amending().openWithKey({ ...context, store: locked }, key)) return undefined;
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
    const open = need.key ? amending().openWithKey(context, need.key) : undefined;
    // The same ask keeps its deadline, or a job that repeats it would put the default off for ever.
    const { decideBy } = open && digestOf(open.need) === digestOf(need) ? open.need : need;
    const added = open
      ? amending().replaceAsk(context, open, { ...draft, need: { ...need, decideBy } }, options.dryRun)
      : addNew(context, draft, options);
    if (added) return added;
  }
}
