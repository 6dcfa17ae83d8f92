import type { Side } from '../schemas/board';
import type { History, HistoryFilter } from './app/history/history';
import { DIALOGS, RULES } from './app/operations/answering';
import { boardMethods } from './app/operations/board';
import { knownOptions } from './app/operations/operation';
import { HISTORY, STATUS } from './app/operations/overview';
import { REPLIES, SESSIONS } from './app/operations/sessions';
import { substateMethods } from './app/operations/substates';
import { ITEMS, NEEDS } from './app/operations/table';
import { openContext } from './app/startup/open-context';
import type { SinceYouLeft } from './domain/inbox/since';
import type { Status } from './domain/sessions/roll-up';
import { type Methods, methodsOf, runnerOf } from './faces/library';

export type { Owner, Side } from '../schemas/board';
export type { DialogAnswer, DialogContent, DialogOutcome } from '../schemas/dialog';
export type { EvidenceFile, FilePart } from '../schemas/evidence';
export type { Activity, Health, Stall } from '../schemas/fleet';
export type { Ask, Impact, Kind, Need, Option, Pane } from '../schemas/need';
export type { Ruler, RulingRecord as Ruling } from '../schemas/ruling';
export type { AgentState, Changes, Wait } from '../schemas/session';
export type { SubState, SubStateInput } from '../schemas/substates';
export type { Movement } from './app/board/read';
export type { Answered } from './app/dialogs/show';
export type { Applied } from './app/needs/apply';
export type { Defaults } from './app/needs/defaults';
export type { AskExtras } from './app/needs/draft-need';
export type { ListFilter, Listing } from './app/needs/list';
export type { HoldOptions } from './app/needs/rule';
export type { ShownNeed } from './app/operations/answering';
export type { RevisionGuard, Waiting } from './app/operations/operation';
export type { Acted, ItemView } from './app/operations/overview';
export type { SnoozeOptions } from './app/status/put-off';
export type { SetView } from './app/substates/read';
export type { AddedRules, RuleRow } from './domain/allow/rule';
export type { Item } from './domain/board/line';
export type { AnswerInput } from './domain/dialogs/answer';
export type { DialogView } from './domain/dialogs/view';
export type { ErrorCode, NeedsError, Problem } from './domain/errors';
export { Refused } from './domain/errors';
export type { HistoryEntry } from './domain/history/entries';
export type { AnsweredSame } from './domain/inbox/actions/dialogs';
export type { LeftOut, RuledMany } from './domain/inbox/actions/marked';
export type { SessionView } from './domain/inbox/subject';
export type { PictureFile, PictureView } from './domain/needs/attachments';
export type { Earlier, EvidenceState, NeedRow, NeedView, RulingView } from './domain/needs/view';
export type { Answer } from './domain/rulings/decide';
export type { Comment } from './domain/rulings/news';
export type { Picked } from './domain/rulings/pick';
export type { NeedStatus } from './domain/rulings/state';
export type { BlindSpot } from './domain/sessions/causes';
export type { Failure } from './domain/sessions/failure';
export type { Mark } from './domain/sessions/mark';
export type { ReplyRow } from './domain/sessions/replies';
export type { HostRow, Snoozed, Unread } from './domain/sessions/roll-up';
export type { SessionRow } from './domain/sessions/rows';
export type { DialogRow } from './domain/sessions/transitions';
export type { Quota } from './domain/sessions/usage';
export type { NextEntry } from './domain/sessions/work';
export type { Column, ListedNeed } from './domain/substates/columns';
export type { Review } from './domain/words/review';
export type { Told } from './domain/words/sessions';
export type { History, HistoryFilter, SinceYouLeft, Status };

/** A file of the store that could not be read. */
export type Unreadable = History['unreadable'][number];

export interface Needs extends Methods<typeof NEEDS> {}
export interface Dialogs extends Methods<typeof DIALOGS> {}
export interface Rules extends Methods<typeof RULES> {}
export interface Sessions extends Methods<typeof SESSIONS> {}
export interface Replies extends Methods<typeof REPLIES> {}
export interface SubStates extends ReturnType<typeof substateMethods> {}
/** Writing a line that the other side owns throws `Refused`. Every item is a copy. */
export interface Board extends ReturnType<typeof boardMethods> {}

export interface NeedsStore {
  readonly dir: string;
  readonly needs: Needs;
  readonly dialogs: Dialogs;
  readonly rules: Rules;
  readonly sessions: Sessions;
  readonly replies: Replies;
  readonly items: Methods<typeof ITEMS>;
  readonly substates: SubStates;
  /** One board: `name`, else `NEEDS_BOARD`, else `main`. The person's script may work on it as the flow. */
  board(name?: string, options?: { as?: Side }): Board;
  /** The roll-up that `needs status --json` prints. */
  status(filter?: { project?: string }): Status;
  /** Records that the person has looked, as a screen does, and tells what has happened since they last had. */
  look(): SinceYouLeft;
  /** As `needs history`. In the person's script, the defaults that it gives count as seen, unless `peek` is set. */
  history(filter?: HistoryFilter): History;
}

/** Opens a store: `dir`, or else the one that the command line would use. The caller is found in the same way too. */
export function openStore(dir?: string): NeedsStore {
  const warn = (message: string): void => process.emitWarning(message, 'NeedsWarning');
  const { root } = openContext({ env: process.env, cwd: process.cwd(), dir }).store;
  const named = dir === undefined ? undefined : root;
  const run = runnerOf(() => openContext({ env: process.env, cwd: process.cwd(), dir: named, warn }));
  return {
    dir: root,
    needs: methodsOf(NEEDS, run),
    dialogs: methodsOf(DIALOGS, run),
    rules: methodsOf(RULES, run),
    sessions: methodsOf(SESSIONS, run),
    replies: methodsOf(REPLIES, run),
    items: methodsOf(ITEMS, run),
    substates: substateMethods(run),
    board: (name, options) => boardMethods(run, { board: name, as: knownOptions(options, ['as'])?.as }),
    status: methodsOf(STATUS, run).show,
    look: methodsOf(STATUS, run).look,
    history: methodsOf(HISTORY, run).show,
  };
}
