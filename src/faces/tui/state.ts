import type { FilePart } from '../../../schemas/evidence';
import type { BoardRow } from '../../app/board/read';
import type { Past } from '../../app/history/candidates';
import type { AnswerInput } from '../../domain/dialogs/answer';
import type { DialogView } from '../../domain/dialogs/view';
import type { NeedsError } from '../../domain/errors';
import type { NeedView } from '../../domain/needs/view';
import type { SessionRow } from '../../domain/sessions/rows';
import type { Choice } from '../words/choices';
import type { Field } from './field';
import type { Draft } from './form';
import type { Key } from './keyboard';
import type { Panel, ProjectView, Row, Source } from './rows';
import type { Seen } from './seen';

/** Names a line that may not exist yet. Without `board`, it is on the board of this run. */
export interface LineRef {
  board: string | undefined;
  key: string;
}

export interface PressedRuling {
  type: 'rule';
  /** The ask as it was on the screen. */
  need: NeedView;
  /** None for an answer in words alone. */
  choice: Choice | undefined;
  note: string;
  only?: FilePart[];
}

export interface RuledAtOnce {
  type: 'ruled-at-once';
  ruled: NeedView[];
}

/** A hunk of a file, or the whole of a file that does not divide. */
export interface Piece {
  path: string;
  hunk: number;
  of: number;
  isTaken?: boolean;
}

export interface Picking {
  need: NeedView;
  pieces: Piece[];
  at: number;
}

export interface PressedAnswer {
  type: 'answer';
  /** The dialog as it was on the screen. */
  dialog: DialogView;
  input: AnswerInput;
}

export type Snoozable = NeedView | SessionRow;

/** Without `until`, it wakes. */
export interface SnoozeEffect {
  type: 'snooze';
  about: Snoozable;
  until?: string;
}

export type Effect =
  | SnoozeEffect
  | PressedRuling
  | PressedAnswer
  | { type: 'reply'; session: SessionRow; text: string }
  | { type: 'comment'; need: NeedView; text: string }
  | { type: 'clear-reply'; id: string }
  | { type: 'send-reply'; id: string; question: string }
  | { type: 'reveal'; dialog: DialogView }
  | { type: 'away'; isAway: boolean }
  | { type: 'hold'; need: NeedView; note: string }
  | { type: 'open-attachments'; need: NeedView }
  | { type: 'undo' }
  | { type: 'rule-marked' }
  | { type: 'jump'; target: string }
  | { type: 'dismiss'; session: SessionRow }
  | { type: 'open-line'; line: LineRef }
  | { type: 'put-line'; line: LineRef; value: string; base: string }
  | { type: 'ask-to-drop' | 'drop-line'; line: BoardRow };

export type Question =
  | { type: 'confirm'; ruling: PressedRuling; askedAt: number }
  | { type: 'confirm-answer'; answer: PressedAnswer; press: string; askedAt: number }
  | { type: 'drop'; line: BoardRow };

export type Entry = { field: Field } & (
  | { type: 'search' }
  | { type: 'note'; about: { id: string } }
  | { type: 'reply'; session: SessionRow }
  | { type: 'snooze'; about: Snoozable }
  | { type: 'comment'; need: NeedView }
  | { type: 'pick'; dialog: DialogView }
  | { type: 'line-key'; board: string | undefined }
  /** `base` is the value as the editor opened. */
  | { type: 'line-value'; line: LineRef; base: string }
);

export interface Message {
  tone: 'done' | 'note' | 'trouble';
  lines: string[];
}

/** All of the selected need or dialog. */
export interface Loaded {
  view?: NeedView;
  dialog?: DialogView;
  error?: NeedsError;
  warnings: string[];
}

/** Stops a key from acting on a row that it was not meant for. Times are from `performance.now`. */
export interface Guard {
  /** Until then, what is selected has not been on the screen long enough to be read. */
  readyAt: number;
  /** By row id, when each ask last arrived or was moved by someone else's change. */
  shiftedAt: ReadonlyMap<string, number>;
  /** The selected ask changed while it was shown, and no key has been turned away for it yet. */
  isChanged: boolean;
  /** The last key. An `unsure` one is a second press or the first repeat of a held key: what follows tells which. */
  last: { name: string; at: number; rhythm: 'single' | 'unsure' | 'repeat'; invitesAnother?: boolean };
  /** An unsure key that acts unless it repeats. */
  waiting?: Key | undefined;
}

export interface State {
  statusResult: Source;
  /** Present while the history is open. */
  history?: { limit: number; pinned: Past[]; read?: { search: string; at: number; hasMore: boolean } };
  search: string;
  projectView?: ProjectView;
  panels: Panel[];
  selected: Row;
  loaded?: Loaded;
  scroll: number;
  overlay?: 'detail' | 'help';
  question?: Question;
  picking?: Picking;
  /** The asks that `R` rules at once, as they were on the screen. */
  marked?: readonly NeedView[];
  entry?: Entry;
  message?: Message;
  /** Unsent notes, by need or dialog id. */
  notes: Readonly<Record<string, string>>;
  /** Forms that are partly filled in, by dialog id. */
  drafts: Readonly<Record<string, Draft>>;
  /** The selected dialog with its exact text. It is only drawn: keys act on the masked one. */
  exact?: DialogView;
  seen?: Seen;
  /** The latest answers of this run. The pane may yet turn out to have been first. */
  answered: readonly DialogView[];
  isAway?: boolean;
  /** What `u` takes back. The newest is last. */
  undoable: readonly (PressedRuling | RuledAtOnce | { type: 'answer' } | { type: 'drop-line'; line: BoardRow })[];
  guard: Guard;
  isOver?: boolean;
}

export interface Step {
  state: State;
  effect?: Effect;
}

export const MOST_MESSAGE_LINES = 8;

export function say(state: State, tone: Message['tone'], ...lines: string[]): State {
  return { ...state, message: { tone, lines } };
}

/** A step that only says why a key did nothing. */
export function hint(state: State, text: string): Step {
  return { state: say(state, 'note', text) };
}

export function withNote(state: State, { id }: { id: string }, note: string): State {
  return { ...state, notes: { ...state.notes, [id]: note } };
}
