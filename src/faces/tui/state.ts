import type { Past } from '../../app/history/history';
import { whyNoReply } from '../../clients/all';
import type { DialogView } from '../../domain/dialogs/view';
import type { NeedsError } from '../../domain/errors';
import type { Action, Confirmation, Draft, Prompt, Undo } from '../../domain/inbox/action';
import { takeRecommendations } from '../../domain/inbox/actions/needs';
import { actionsOf } from '../../domain/inbox/item';
import type { InboxView, Section } from '../../domain/inbox/sections';
import type { NeedView } from '../../domain/needs/view';
import type { Field, Key } from './keyboard';
import type { Row, Source } from './rows';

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

/** Text that is being typed. An action in it was made from the item as it was shown when the typing began. */
export type Entry = { field: Field } & (
  | { type: 'search' }
  | { type: 'note'; ref: string }
  | { type: 'prompt'; action: Action; prompt: Prompt }
  | { type: 'pick'; dialog: DialogView }
  /** Without `board`, the line goes on the board of this run. */
  | { type: 'line-key'; board: string | undefined }
);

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

/** How much of a row's detail has been on the screen, from its top and with no gap. */
export interface Seen {
  ref: string;
  upTo: number;
  of: number;
}

export interface Message {
  tone: 'done' | 'note' | 'trouble';
  lines: string[];
}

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
  /** The last key. An `unsure` one is a second press or the first repeat of a held key: what follows tells which. */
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
  entry?: Entry;
  message?: Message;
  /** Unsent notes, by `ref`. */
  notes: Readonly<Record<string, string>>;
  /** Forms that are partly filled in, by dialog id. */
  forms: Readonly<Record<string, Form>>;
  /** The selected dialog with its exact text. It is only drawn: keys act on the masked one. */
  exact?: DialogView;
  seen?: Seen;
  /** The latest answers of this run. The pane may yet turn out to have been first. */
  answered: readonly DialogView[];
  isAway?: boolean;
  /** What `u` takes back, with the row on which it was done. The newest is last. */
  undoable: readonly ({ undo: Undo; ref: string } | { undo?: undefined; whyFinal: string })[];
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

export function withNotes(state: State, notes: Record<string, string> = {}): State {
  return { ...state, notes: { ...state.notes, ...notes } };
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
