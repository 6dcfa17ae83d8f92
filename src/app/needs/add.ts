import type { Need } from '../../../schemas/need';
import { NeedsError } from '../../domain/errors';
import { refusal } from '../../domain/needs/ask';
import type { Risk } from '../../domain/needs/risk';
import { type NeedView, viewOf } from '../../domain/needs/view';
import { isAsker } from '../../domain/rulings/authority';
import { digestOf, type NeedWithRulings, needStateOf } from '../../domain/rulings/state';
import { millis } from '../../domain/time';
import { withLock } from '../../store/files/lock';
import { RepeatIndex } from '../../store/index/repeat-index';
import { addToSessionIndex, needIdsOfSession, sessionIndexFolder } from '../../store/index/session-needs';
import { NEEDS } from '../../store/kinds/needs';
import { NeedReader } from '../../store/records/need-reader';
import { create, firstVersion } from '../../store/records/update';
import type { Store } from '../../store/store';
import { checkoutOf, projectAndBranch } from '../../system/checkout';
import type { Context } from '../context/context';
import { announce, passGate } from '../events/announce';
import { type AskExtras, draftNeed, drawId } from './draft-need';
import { Repeats } from './repeats';
import { summaryOf } from './summary';

const MOST_DRAWS = 1000;

export interface Added {
  view: NeedView;
  declaredKind: Need['kind'];
  risk: Risk;
  /** The same session had asked the same, and that need is still open. */
  isRepeat: boolean;
}

function openTwin({ caller, store }: Context, digest: string): NeedWithRulings | undefined {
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
    const need = firstVersion(store, { ...drafted, id }, { by, now });
    // Index it first: an index entry with no need is harmless, but a need with no entry would miss its ruling.
    addToSessionIndex(store, { ...need, digest });
    if (create(store, NEEDS, id, need)) return need;
  }
  throw new NeedsError('fault', "This minute's ids are all taken.", 'Ask again in a minute.');
}

function assertDefaultAgrees(need: Need, repeats: Repeats): void {
  const reason = need.level === 'optional' && repeats.whyNot(need.default);
  if (!reason) return;
  const message = `${need.default} is not shown to agree with the person: ${reason}`;
  const mend = 'Keep to what they said, or ask it as blocking: leave out --level, --default and --decide-by.';
  throw refusal([{ rule: 'needLevelRule', field: 'default', message, mend }]);
}

export function addNeed(
  context: Context,
  ask: unknown,
  options: AskExtras & { dryRun?: boolean | undefined } = {},
): Added {
  const { caller, store } = context;
  const { need: asked, ...derived } = draftNeed(context, ask, options);
  const checkout = checkoutOf(caller.cwd);
  const drafted = { ...asked, ...projectAndBranch(checkout), checkout };
  const index = new RepeatIndex(store, !options.dryRun).catchUp(false);
  const repeats = new Repeats(context, drafted, index);
  const digest = digestOf(drafted);
  // Asking again for a need that is still open files nothing, and only gives its id.
  if (drafted.level === 'optional' && !openTwin(context, digest)) assertDefaultAgrees(drafted, repeats);
  const earlier = repeats.earlier();
  const outcome = (need: Need, twin?: NeedWithRulings): Added => {
    const found = twin ?? { need, rulings: [], unreadableRulings: [] };
    const view = viewOf(found, need.evidence.files.length > 0 ? 'fresh' : 'none', context.now());
    return { ...derived, view: { ...view, ...earlier }, isRepeat: twin !== undefined };
  };
  if (options.dryRun) return outcome(drafted, openTwin(context, digest));
  passGate(context, 'before:need.add', () =>
    openTwin(context, digest) ? undefined : { ...summaryOf(drafted), by: caller.role },
  );
  const fileOnce = (locked: Store): Added => {
    const twin = openTwin(context, digest);
    return twin ? outcome(twin.need, twin) : outcome(index.file(() => file(locked, drafted, digest, caller.role)));
  };
  const added = caller.sessionId
    ? withLock(store, sessionIndexFolder(store, caller.sessionId), fileOnce)
    : fileOnce(store);
  if (!added.isRepeat) announce(context, 'need.added', { ...summaryOf(added.view), by: caller.role });
  return added;
}
