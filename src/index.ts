import type { Side } from '../schemas/board';
import type { HistoryFilter } from './app/history/filter';
import { type History, readHistory } from './app/history/history';
import { noteShown } from './app/needs/shown';
import { openContext } from './app/startup/open-context';
import { fleetStatus } from './app/status/status';
import { asNeedsError } from './domain/errors';
import type { Status } from './domain/sessions/roll-up';
import { type Board, boardOf } from './faces/library/board';
import { type Dialogs, dialogsOf } from './faces/library/dialogs';
import { type Needs, needsOf } from './faces/library/needs';
import { type Replies, repliesOf } from './faces/library/replies';
import { known, type Run } from './faces/library/run';
import { type SubStates, subStatesOf } from './faces/library/substates';

export type { Owner, Side } from '../schemas/board';
export type { DialogAnswer, DialogContent, DialogOutcome } from '../schemas/dialog';
export type { EvidenceFile, FilePart } from '../schemas/evidence';
export type { Health } from '../schemas/fleet';
export type { Ask, Impact, Kind, Need, Option, Pane } from '../schemas/need';
export type { Ruler, RulingRecord as Ruling } from '../schemas/ruling';
export type { AgentState, Wait } from '../schemas/session';
export type { SubState, SubStateInput } from '../schemas/substates';
export type { Movement } from './app/board/watch';
export type { Answered } from './app/dialogs/answer';
export type { Applied } from './app/needs/apply';
export type { Defaults } from './app/needs/defaults';
export type { AskExtras } from './app/needs/draft-need';
export type { ListFilter, Listing } from './app/needs/list';
export type { HoldOptions } from './app/needs/rule';
export type { LeftOut, RuledMany } from './app/needs/rule-many';
export type { SnoozeOptions } from './app/status/put-off';
export type { SetView } from './app/substates/read';
export type { Item } from './domain/board/line';
export type { AnswerInput } from './domain/dialogs/answer';
export type { DialogView } from './domain/dialogs/view';
export type { ErrorCode, NeedsError, Problem } from './domain/errors';
export { Refused } from './domain/errors';
export type { HistoryEntry } from './domain/history/entries';
export type { PictureFile, PictureView } from './domain/needs/attachments';
export type { EvidenceState, NeedRow, NeedView, RulingView } from './domain/needs/view';
export type { Earlier } from './domain/repeats/earlier';
export type { Comment } from './domain/rulings/comments';
export type { Answer } from './domain/rulings/decide';
export type { Picked } from './domain/rulings/pick';
export type { NeedStatus } from './domain/rulings/state';
export type { DialogRow } from './domain/sessions/dialogs';
export type { BlindSpot } from './domain/sessions/fleet';
export type { Mark } from './domain/sessions/mark';
export type { ReplyRow } from './domain/sessions/replies';
export type { HostRow } from './domain/sessions/roll-up';
export type { SessionRow } from './domain/sessions/rows';
export type { Snoozed } from './domain/sessions/snooze';
export type { Quota } from './domain/sessions/usage';
export type { Column, ListedNeed } from './domain/substates/columns';
export type { ShownNeed } from './faces/library/needs';
export type { Waiting } from './faces/library/run';
export type { RevisionGuard } from './faces/library/substates';
export type { Board, Dialogs, History, HistoryFilter, Needs, Replies, Status, SubStates };

/** A file of the store that could not be read. */
export type Unreadable = History['unreadable'][number];

export interface NeedsStore {
  readonly dir: string;
  readonly needs: Needs;
  readonly dialogs: Dialogs;
  readonly replies: Replies;
  readonly substates: SubStates;
  /** One board: `name`, else `NEEDS_BOARD`, else `main`. The person's script may work on it as the flow. */
  board(name?: string, options?: { as?: Side }): Board;
  /** The roll-up that `needs status --json` prints. */
  status(filter?: { project?: string }): Status;
  /** As `needs history`. In the person's script, the defaults that it gives count as seen, unless `peek` is set. */
  history(filter?: HistoryFilter): History;
}

function rethrow(error: unknown): never {
  throw asNeedsError(error);
}

/** Opens a store: `dir`, or else the one that the command line would use. The caller is found in the same way too. */
export function openStore(dir?: string): NeedsStore {
  const warn = (message: string): void => process.emitWarning(message, 'NeedsWarning');
  const { root } = openContext({ env: process.env, cwd: process.cwd(), dir }).store;
  const named = dir === undefined ? undefined : root;
  const run: Run = (operation) => {
    try {
      const result = operation(openContext({ env: process.env, cwd: process.cwd(), dir: named, warn }));
      return result instanceof Promise ? (result.catch(rethrow) as typeof result) : result;
    } catch (error) {
      return rethrow(error);
    }
  };
  return {
    dir: root,
    needs: needsOf(run),
    dialogs: dialogsOf(run),
    replies: repliesOf(run),
    substates: subStatesOf(run),
    board: (name, options) => boardOf(run, name, known(options, ['as'])?.as),
    history: (filter) => run((context) => readHistory(context, filter)),
    status: (filter) =>
      run((context) => {
        const status = fleetStatus(context, known(filter, ['project']));
        noteShown(context, status.needs, status.sessions);
        return status;
      }),
  };
}
