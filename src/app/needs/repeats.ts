import type { Need } from '../../../schemas/need';
import { refusal } from '../../domain/needs/ask';
import { firstIdOf, identityOf, isSameNeed } from '../../domain/needs/ids';
import { type Earlier, rowOf } from '../../domain/needs/view';
import { by } from '../../domain/order';
import { isSameProject, type Place } from '../../domain/projects';
import {
  type Asked,
  isRecent,
  keyOfFile,
  keyOfTitle,
  repeatsFormerTitle,
  type Stance,
  whyAgainstWord,
  whyFileIsRefused,
} from '../../domain/repeats/last-word';
import { bareTitle, repeats, repeatsTitle, type Subject, searchKeys, subjectOf } from '../../domain/repeats/likeness';
import { applyOnOf, type NeedWithRulings, needStateOf, pathsChangedBy } from '../../domain/rulings/state';
import { millis } from '../../domain/time';
import { liveNeeds } from '../../store/index/needs';
import { RepeatIndex } from '../../store/index/repeats';
import { DIALOGS } from '../../store/kinds/all';
import { stancesUnder } from '../../store/proof/proof';
import { idOfFile, NeedReader } from '../../store/records/need-reader';
import { Feed } from '../../system/files/feed';
import { isPresent, realPathOf } from '../../system/files/work-files';
import { checkoutOf } from '../../system/programs/git';
import type { Context } from '../context/context';
import { hasFilesHere, reachOf } from '../evidence/reach';
import { deniedInDialogs } from './dialog-stances';

const MOST_EARLIER = 5;
const MINUTE_DIGITS = 'YYMMDD-HHmm'.length;

/** A need that another tool or release 1.0 stored has no `checkout`, but its folder may still be here to look at. */
function placeOf({ store, caller }: Context, { pane: { host, cwd }, checkout }: Need): Place {
  if (checkout || host !== store.host || reachOf(caller).whyNot(cwd)) return { host, cwd, checkout };
  const found = checkoutOf(cwd);
  return { host, cwd, checkout: found.repository || isPresent(cwd) ? found : undefined };
}

function minuteOf(id: string): string {
  return id.slice(0, MINUTE_DIGITS);
}

/** What is worth looking up only when a diff is about to be applied. */
interface LookedUp {
  /** The needs that have a file which cannot be read. */
  damaged: NeedWithRulings[];
  denied: Stance[];
}

/** The other needs that one ask repeats. Each is read once, and only when it is wanted. */
export class Repeats {
  private readonly subject: Subject;
  /** Newest first. */
  private readonly ids: string[];
  /** Where each candidate that shares only the title was asked. */
  private readonly places = new Map<string, string>();
  private readonly otherProjects = new Set<string>();
  private readonly known = new Map<string, Asked | undefined>();
  private readonly unreadableIds: string[] = [];

  constructor(
    private readonly context: Context,
    private readonly need: Need,
    private readonly needReader = new NeedReader(context.store),
    private readonly index = new RepeatIndex(needReader),
    private readonly lookedUp: LookedUp = { damaged: [], denied: [] },
  ) {
    if (!index.isWhole)
      context.warn('Older asks were not searched for repeats, as the cache is new. `needs tick` completes it.');
    this.subject = subjectOf(need, placeOf(context, need));
    const { title, lines } = searchKeys(this.subject);
    const [byTitle, byChange] = [index.under([title]), index.under(lines)];
    for (const { id, place } of byTitle) this.places.set(id, place);
    for (const { id } of byChange) this.places.delete(id);
    this.ids = [...new Set(byTitle.concat(byChange).map(({ id }) => id))].sort().reverse();
  }

  /** The newest of the closed asks before this one, as the key of a view. */
  earlier(): { earlier?: Earlier[] } {
    const closed: Asked[] = [];
    for (const id of this.ids.filter((each) => each !== this.need.id && minuteOf(each) <= minuteOf(this.need.id))) {
      // Ids are in order only to the minute.
      const last = closed[MOST_EARLIER - 1];
      if (last && minuteOf(id) < minuteOf(last.need.id)) break;
      const asked = this.read(id);
      const isBefore = asked && millis(asked.need.createdAt) <= millis(this.need.createdAt);
      if (isBefore && needStateOf(asked).status !== 'open') closed.push(asked);
    }
    const earlier = closed
      .sort(by(({ need }) => -millis(need.createdAt)))
      .slice(0, MOST_EARLIER)
      .map((asked) => rowOf(asked, this.context.now()))
      .map(({ id, status, ruling, options }) => ({
        id,
        status,
        ruling,
        label: options.find(({ key }) => key === ruling?.key)?.label,
      }));
    return earlier.length > 0 ? { earlier } : {};
  }

  /** Why settling the ask with `key` may go against what the person has said; nothing where it does not. */
  whyNot(key: string): string | undefined {
    const { context, need, subject } = this;
    const stances = this.stancesUnder(keyOfTitle(need.title)).filter(({ title = '', place }) =>
      repeatsTitle(subject, { title: bareTitle(title), place }),
    );
    // Reading an earlier ask also notes what the person said of its files.
    const earlier = [...new Set([...this.ids, ...stances.map(({ on }) => on)])].flatMap((id) => this.read(id) ?? []);
    const unread = [...this.unreadableIds, ...this.index.unreadIds()].find((id) => this.mayHaveWord(id));
    if (unread) return `it may repeat ${unread}, which has a ruling and cannot be read`;
    const titled = earlier.filter(
      (asked) => repeatsTitle(subject, asked.subject) || repeatsFormerTitle(subject, asked),
    );
    return (
      whyAgainstWord({ need, subject }, key, titled, context.now()) ??
      this.whyAgainstLostAsk(stances, titled) ??
      (key === applyOnOf(need) ? this.whyAgainstFiles(earlier) : undefined)
    );
  }

  /** On other asks than this one. */
  private stancesUnder(key: string): Stance[] {
    const { store, now } = this.context;
    return stancesUnder(store, key, now()).filter((stance) => stance.need !== identityOf(this.need));
  }

  /** The person's last word under this title may be on an ask that has since been removed, or given another title. */
  private whyAgainstLostAsk(stances: Stance[], titled: Asked[]): string | undefined {
    const last = stances.toSorted(by(({ at }) => at)).at(-1);
    if (!last || titled.some(({ need }) => identityOf(need) === last.need)) return undefined;
    const { found } = this.needReader.read(last.on);
    // Once they have ruled on the new form, the old title is no longer spoken for.
    const isRuled = found && identityOf(found.need) === last.need && needStateOf(found).outcome?.by === 'person';
    return isRuled ? undefined : `it repeats ${last.on}, where ${last.act}`;
  }

  private whyAgainstFiles(earlier: readonly NeedWithRulings[]): string | undefined {
    const { need, subject, context } = this;
    const named = pathsChangedBy(need.evidence);
    const paths = [...new Set(hasFilesHere(context, need) ? [...named, ...named.map(realPathOf)] : named)];
    const keys = new Set(paths.map(keyOfFile));
    const isUnread = (other: NeedWithRulings): boolean =>
      other.unreadableRulings.length > 0 &&
      pathsChangedBy(other.need.evidence).some((path) => keys.has(keyOfFile(path)));
    const unread = [...earlier, ...this.lookedUp.damaged].find(
      (other) => !isSameNeed(other.need, need) && isUnread(other),
    );
    if (unread)
      return `it changes a file of ${unread.need.id}, whose ruling ${unread.unreadableRulings[0]} cannot be read`;
    const stancesOnFile = (path: string): Stance[] => [...this.stancesUnder(keyOfFile(path)), ...this.lookedUp.denied];
    return paths.map((path) => whyFileIsRefused(path, subject.place, stancesOnFile(path))).find(Boolean);
  }

  private mayHaveWord(id: string): boolean {
    const { rulings } = this.needReader;
    return this.needReader
      .filesNaming(id)
      .flatMap((file) => rulings.nameIn(file) ?? [])
      .map((name) => rulings.read(name).record)
      .some((ruling) => !ruling || (ruling.by === 'person' && isRecent(ruling, this.context.now())));
  }

  private read(id: string): Asked | undefined {
    const place = this.places.get(id);
    if (place && this.otherProjects.has(place)) return undefined;
    if (!this.known.has(id)) this.known.set(id, this.compare(id, place));
    return this.known.get(id);
  }

  private compare(id: string, place: string | undefined): Asked | undefined {
    const { found, damaged } = this.needReader.readAndNote(id);
    if (!found && damaged.length > 0) this.unreadableIds.push(id);
    if (!found || isSameNeed(found.need, this.need)) return undefined;
    const subject = subjectOf(found.need, placeOf(this.context, found.need));
    const asked = { ...found, subject };
    if (repeats(this.subject, subject) || repeatsFormerTitle(this.subject, asked)) return asked;
    // A need that was restamped, or took its id from another, no longer speaks for the place in the index.
    const isAsFiled = !found.need.displaced && found.need.pane.stampedAt === found.need.createdAt;
    if (place && isAsFiled && !isSameProject(this.subject.place, subject.place)) this.otherProjects.add(place);
    return undefined;
  }
}

function lookUp(context: Context, needReader: NeedReader): LookedUp {
  // This reads each need that has changed, and so notes every word on a file that has arrived.
  const { unreadable } = liveNeeds(context.store, context.now(), { needReader });
  const ids = unreadable.flatMap(({ file }) => idOfFile(file) || []);

  return { damaged: ids.flatMap((id) => needReader.family(id)), denied: deniedInDialogs(context) };
}

/** For the moment when a default or an agent's ruling is about to settle a need. */
export function whyAgainstPerson(context: Context, need: Need, key: string): string | undefined {
  const { store } = context;
  const listed = new NeedReader(store);
  const rulingsIn = (needReader: NeedReader): string => needReader.filesNaming(firstIdOf(need)).join();
  const before = rulingsIn(listed);
  for (const feed of [...listed.feeds, new Feed(store, DIALOGS)]) feed.confirm();
  const needReader = new NeedReader(store, listed);
  if (rulingsIn(needReader) !== before) return 'a ruling on it has just arrived';
  const lookedUp = key === applyOnOf(need) ? lookUp(context, needReader) : undefined;
  const index = new RepeatIndex(needReader, { mustBeWhole: true });
  return new Repeats(context, need, needReader, index, lookedUp).whyNot(key);
}

export function assertDefaultAgrees(need: Need, repeats: Repeats): void {
  const reason = need.level === 'optional' && repeats.whyNot(need.default);
  if (!reason) return;
  const message = `${need.default} is not shown to agree with the person: ${reason}`;
  const mend = 'Keep to what they said, or ask it as blocking: leave out --level, --default and --decide-by.';
  throw refusal([{ rule: 'needLevelRule', field: 'default', message, mend }]);
}
