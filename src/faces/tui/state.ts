import type { Past } from '../../app/history/history';
import type { StatusResult } from '../../app/status/watch';
import type { DialogView } from '../../domain/dialogs/view';
import type { NeedsError } from '../../domain/errors';
import type { Action, Confirmation, Draft, Undo } from '../../domain/inbox/action';
import { type Filled, firstFilled, pickFrom } from '../../domain/inbox/actions/dialogs';
import type { Planned } from '../../domain/inbox/actions/marked';
import { actionsOf } from '../../domain/inbox/item';
import type { InboxView, Section } from '../../domain/inbox/sections';
import type { SessionView, Subject } from '../../domain/inbox/subject';
import type { NeedView } from '../../domain/needs/view';
import { isGone } from '../../domain/sessions/replies';
import type { SessionRow } from '../../domain/sessions/rows';
import type { Review } from '../../domain/words/review';
import type { Field, Key } from './keyboard';

/** A selected row that has disappeared is kept as gone, so that keys meant for it hit no other row. */
export type Row = Subject & { isGone?: true };

/** With `past`, the history takes the place of all panels. `lost` has the dialogs on which an answer had no effect. */
export type Source = StatusResult & { past?: Past[]; lost?: DialogView[] };

/** A hunk of a file, or the whole of a file that does not divide. */
export interface Piece {
  path: string;
  hunk: number;
  of: number;
  isTaken?: boolean | undefined;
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
  | { type: 'review' }
  | { type: 'changes'; target: string }
  | { type: 'add-line'; board: string | undefined; key: string };

/** An action that waits to be confirmed. */
export interface Question extends Confirmation {
  action: Action;
  askedAt: number;
  /** For the marked asks: what will become of each. It takes the whole screen. */
  plans?: Planned[];
}

/** It fills the screen with what it asks about, all of which must be seen. */
export function isReview(question: Question | undefined): boolean {
  return Boolean(question?.plans ?? question?.shows);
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
  filled: Filled[];
}

/** The lines of a detail that a frame shows, out of how many. */
export interface Shown {
  from: number;
  to: number;
  of: number;
  /** How many of the last lines are lasting grants, which only "always" says yes to. */
  grants: number;
  /** The scroll position that shows what follows. */
  next: number;
}

/** A `warning` and `trouble` stay until a key, or until the status has moved on. The others go by themselves. */
type MessageTone = 'done' | 'note' | 'warning' | 'trouble';

/** All of the selected need or dialog. */
export interface Loaded {
  ask?: NeedView;
  content?: DialogView;
  conversation?: Omit<SessionView, keyof SessionRow>;
  /** The digest that the ask had when this host last showed it, in any face. */
  shownDigest?: string | undefined;
  error?: NeedsError;
  warnings: string[];
}

/** Stops a key from acting on a row that it was not meant for. Times are from `performance.now`. */
export interface Guard {
  /** Until then, what is selected has not been on the screen long enough to be read. */
  readyAt: number;
  /** By `ref`, when each ask last arrived or was moved by someone else's change. */
  shiftedAt: ReadonlyMap<string, number>;
  /** By `ref`, the digest of each ask as it was read. Another one is read once a key has been turned away for it. */
  read: Readonly<Record<string, string>>;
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
  overlay?: 'detail' | 'help' | 'changes';
  /** What the overlay `changes` shows. */
  changes?: Review;
  /** What has happened since the person left. It stays until their first key. */
  since?: string | undefined;
  question?: Question;
  picking?: Picking;
  /** The asks that `R` rules at once, as they were on the screen. */
  marked?: readonly NeedView[];
  /** The sessions that one reply goes to, as they were on the screen. */
  markedSessions?: readonly SessionRow[] | undefined;
  entry?: Editor & { field: Field };
  message?: { tone: MessageTone; lines: string[]; at: number };
  /** Unsent notes and parts, by `ref`. */
  drafts: Readonly<Record<string, Draft>>;
  /** The items that the person has moved past or dealt with, by `passOf`. */
  passed: ReadonlyMap<string, 'skipped' | 'done'>;
  /** Forms that are partly filled in, by dialog id. */
  forms: Readonly<Record<string, Form>>;
  /** The selected dialog with its exact text. It is only drawn: keys act on the masked one. */
  exact?: DialogView;
  /** How much of a row's detail has been on the screen, from its top and with no gap. */
  seen?: Omit<Shown, 'from'> & { detail: string };
  isAway?: boolean;
  /** What `u` takes back, the newest last, with its row. `u` stops at an act that has no undo. */
  undoable: readonly { undo: Undo | undefined; ref: string; subject: string; said: string }[];
  guard: Guard;
  isOver?: boolean;
}

/** The state after a key, and what the key asks to be done outside it. */
export type Step = State & { effect?: Effect };

export const MOST_MESSAGE_LINES = 8;

export function say(state: State, tone: MessageTone, ...lines: string[]): State {
  return { ...state, message: { tone, lines, at: performance.now() } };
}

/** Only says why a key did nothing. */
export function hint(state: State, text: string): State {
  return say(state, 'note', text);
}

export function editing(state: State, editor: Editor, text = ''): State {
  return { ...state, entry: { ...editor, field: { before: text, after: '' } } };
}

export function formOf({ forms }: State, { id, questions = [] }: DialogView): Form {
  return forms[id] ?? { at: 0, filled: questions.map(firstFilled) };
}

export function picksIn({ questions = [] }: DialogView, { filled }: Form): (string[] | string)[] {
  return questions.map((question, at) => pickFrom(question, filled[at] ?? firstFilled(question)));
}

export function isPicked({ filled }: Form, at: number): boolean {
  return Boolean(filled[at]?.labels.length || filled[at]?.typed);
}

export function withDraft(state: State, ref: string, change: Draft): State {
  return { ...state, drafts: { ...state.drafts, [ref]: { ...state.drafts[ref], ...change } } };
}

export function selectedDraft({ drafts, selected }: State): Draft {
  return drafts[selected.ref] ?? {};
}

export function hasPane({ session, need }: Row): boolean {
  return session ? session.loc !== null && !isGone(session) : Boolean(need?.pane.loc.includes(':'));
}

/** The selected ask has changed since the person read it. */
export function isChanged({ selected, loaded, guard }: State): boolean {
  const digest = selected.isGone ? undefined : loaded?.ask?.digest;
  return digest !== undefined && digest !== (guard.read[selected.ref] ?? digest);
}

/** The selected row with all that has been read of it. */
export function selectedSubject({ selected, loaded }: State): Row {
  const { ask, content, conversation } = loaded ?? {};
  const session = selected.session && { ...selected.session, ...conversation };
  return { ...selected, ...(ask && { need: ask, ask }), ...(session && { session }), content };
}

/** What the person can do with the selected row, given what they have typed and picked for it. */
export function selectedActions(state: State, more?: Draft): Action[] {
  return state.selected.isGone ? [] : actionsOf(selectedSubject(state), { ...selectedDraft(state), ...more });
}
