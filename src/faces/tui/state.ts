import type { Past } from '../../app/history/history';
import type { StatusResult } from '../../app/status/watch';
import { whyNoReply } from '../../clients/all';
import type { DialogView } from '../../domain/dialogs/view';
import type { NeedsError } from '../../domain/errors';
import type { Action, Confirmation, Draft, Undo } from '../../domain/inbox/action';
import { firstPickOf } from '../../domain/inbox/actions/dialogs';
import { takeRecommendations } from '../../domain/inbox/actions/needs';
import { actionsOf } from '../../domain/inbox/item';
import type { InboxView, Section } from '../../domain/inbox/sections';
import type { Subject } from '../../domain/inbox/subject';
import type { NeedView } from '../../domain/needs/view';
import type { Field, Key } from './keyboard';

/** A selected row that has disappeared is kept as gone, so that keys meant for it hit no other row. */
export type Row = Subject & { isGone?: true };

/** With `past`, the history takes the place of all panels. */
export type Source = StatusResult & { past?: Past[] };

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

export type Effect =
  /** `text` answers the action's prompt. */
  | { type: 'act'; action: Action; text?: string }
  | { type: 'undo' }
  | { type: 'reveal'; dialog: DialogView }
  | { type: 'away'; isAway: boolean }
  | { type: 'open-attachments'; need: NeedView }
  | { type: 'jump'; target: string }
  | { type: 'add-line'; board: string | undefined; key: string };

/** An action that waits to be confirmed. */
export interface Question extends Confirmation {
  action: Action;
  askedAt: number;
}

/** What each key does, in the order shown. */
export type Hints = Record<string, string>;

/** A line at the bottom of the screen that takes text. */
export interface Editor {
  label: string;
  hints: Hints;
  /** A search acts at each key, and a message goes to an agent at once. */
  type?: 'search' | 'message';
  /** Enter on blank text only closes it. */
  needsText?: boolean;
  submit?(state: State, text: string): Step;
}

/** A form as far as it is filled in. */
export interface Form {
  /** The question that the keys answer. Past the last one, the form is ready to send. */
  at: number;
  /** For each question: the chosen labels, or free text. */
  picks: (string[] | string)[];
}

/** The lines of a detail that a frame shows, out of how many. */
export interface Shown {
  from: number;
  to: number;
  of: number;
}

type MessageTone = 'done' | 'note' | 'trouble';

/** All of the selected need or dialog. */
export interface Loaded {
  ask?: NeedView;
  content?: DialogView;
  error?: NeedsError;
  warnings: string[];
}

/** Stops a key from acting on a row that it was not meant for. Times are from `performance.now`. */
export interface Guard {
  /** Until then, what is selected has not been on the screen long enough to be read. */
  readyAt: number;
  /** By `ref`, when each ask last arrived or was moved by someone else's change. */
  shiftedAt: ReadonlyMap<string, number>;
  /** The selected ask changed while it was shown, and no key has been turned away for it yet. */
  isChanged: boolean;
  /** The last key. An `unsure` one is a second press or the first repeat of a key kept down: what follows tells which. */
  last: { name: string; at: number; rhythm: 'single' | 'unsure' | 'repeat'; invitesAnother?: boolean };
  /** An unsure key that acts unless it repeats. */
  waiting?: Key | undefined;
}

export interface State {
  statusResult: Source;
  /** Present while the history is open. */
  history?: { limit: number; pinned: Past[]; read?: { search: string; at: number; hasMore: boolean } };
  view: InboxView;
  panels: Section[];
  selected: Row;
  loaded?: Loaded;
  scroll: number;
  overlay?: 'detail' | 'help';
  question?: Question;
  picking?: Picking;
  /** The asks that `R` rules at once, as they were on the screen. */
  marked?: readonly NeedView[];
  entry?: Editor & { field: Field };
  message?: { tone: MessageTone; lines: string[] };
  /** Unsent notes, by `ref`. */
  notes: Readonly<Record<string, string>>;
  /** Forms that are partly filled in, by dialog id. */
  forms: Readonly<Record<string, Form>>;
  /** The selected dialog with its exact text. It is only drawn: keys act on the masked one. */
  exact?: DialogView;
  /** How much of a row's detail has been on the screen, from its top and with no gap. */
  seen?: { ref: string; upTo: number; of: number };
  /** The latest answers of this run. The pane may yet turn out to have been first. */
  answered: readonly DialogView[];
  isAway?: boolean;
  /** What `u` takes back, the newest last, with its row. An answer to a dialog has no undo, and `u` stops at it. */
  undoable: readonly { undo: Undo | undefined; ref: string }[];
  guard: Guard;
  isOver?: boolean;
}

/** The state after a key, and what the key asks to be done outside it. */
export type Step = State & { effect?: Effect };

export const MOST_MESSAGE_LINES = 8;

export function say(state: State, tone: MessageTone, ...lines: string[]): State {
  return { ...state, message: { tone, lines } };
}

/** Only says why a key did nothing. */
export function hint(state: State, text: string): State {
  return say(state, 'note', text);
}

export function editing(state: State, editor: Editor, text = ''): State {
  return { ...state, entry: { ...editor, field: { before: text, after: '' } } };
}

export function formOf({ forms }: State, { id, questions = [] }: DialogView): Form {
  return forms[id] ?? { at: 0, picks: questions.map(firstPickOf) };
}

export function labelsAt({ picks }: Form, at: number): string[] {
  const pick = picks[at];
  return Array.isArray(pick) ? pick : [];
}

export function isPicked({ picks }: Form, at: number): boolean {
  return Boolean(picks[at]?.length);
}

/** The selected row with all that has been read of it. */
export function selectedSubject({ selected, loaded: { ask, content } = { warnings: [] } }: State): Row {
  const session = selected.session && { ...selected.session, noReply: whyNoReply(selected.session.agent) };
  return { ...selected, ...(ask && { need: ask, ask }), ...(session && { session }), content };
}

/** What the person can do with the selected row, given what they have typed and picked for it. */
export function selectedActions(state: State, more?: Draft): Action[] {
  const { selected, notes, forms } = state;
  if (selected.isGone) return [];
  const picks = selected.dialog && forms[selected.dialog.id]?.picks;
  return actionsOf(selectedSubject(state), { note: notes[selected.ref], picks, ...more });
}

export function markedAction({ marked, notes }: State): Action | undefined {
  return marked?.length ? takeRecommendations(marked, (ref) => notes[ref]) : undefined;
}
