import type { FilePart } from '../../../schemas/evidence';
import type { AnswerInput } from '../dialogs/answer';
import type { Subject } from './subject';

/** An entry of the table of operations, with its input. */
export interface Call {
  operation: string;
  input: object;
}

/** What the person has typed or ticked so far. The actions' inputs are made from it. */
export interface Draft {
  note?: string | undefined;
  /** The part of a diff that they take. */
  only?: FilePart[] | undefined;
  /** Their answer to each question of a form. */
  picks?: AnswerInput['picks'];
  /** The question for which they began a reply, if that is not the session's present one. */
  question?: string | undefined;
  /** Their time zone, where it may differ from the host's. */
  tz?: string | undefined;
}

/** Text that an action asks for before it runs. */
export interface Prompt {
  /** Its place in the input. */
  field: string;
  label: string;
  /** What sending it does. */
  hint: string;
  initial?: string;
  /** Usual answers, with their labels. The first stands in for an empty one. */
  presets?: Record<string, string>;
  placeholder?: string;
  /** It goes to an agent at once, so a screen takes care not to send half of it. */
  isMessage?: true;
}

export interface Confirmation {
  question: string;
  /** The same, short enough for a button. */
  brief: string;
  /** It only guards against a slip, so a double tap passes it. */
  isLight?: true;
}

/** What a screen says and does once an action has run. */
export interface Outcome {
  text: string;
  more?: string[];
  isWarning?: boolean;
  /** The item is dealt with, and the next one comes up. */
  goesOn?: boolean;
  /** The `ref` of an item to bring into view. */
  shows?: string | undefined;
  /** The unsent notes as they now stand, by the `ref` of their items. */
  notes?: Record<string, string>;
  undo?: Undo | undefined;
}

/** How one call of an undo ended. */
export type Attempt = { result: unknown; error?: undefined } | { error: string };

/**
 * One call that fails stops no other. Where all fail, a screen shows the first error in place of the outcome. Otherwise
 * it goes back to where the action was taken.
 */
export interface Undo {
  calls: Call[];
  outcome(attempts: Attempt[]): Outcome;
}

/** One thing that the person can do with an item. Whoever offers it must respect `whyNot` and `confirmation`. */
export interface Action extends Call {
  /** Unique within its item. */
  name: string;
  /** The `ref` of what it acts on: the item, or the session of a dialog. */
  about: string;
  /** The first is the one to show. */
  keys: string[];
  label: string;
  /** A word or two to stand beside its key. */
  hint: string;
  /** Set where a screen gives it a place of its own. Any other action is a plain button. */
  role?: 'option' | 'words' | 'answer' | 'reply';
  /** The precondition: why it cannot be done now. */
  whyNot?: string | undefined;
  confirmation?: Confirmation | undefined;
  prompt?: Prompt;
  /** It says yes to all of the item's body, so a screen must first have shown all of that. */
  mustBeSeen?: boolean;
  /** It replaces a ruling, which a screen must not let a stray key do. */
  replaces?: boolean;
  /** `result` is what the operation gave. */
  outcome(result: never, now: number): Outcome;
}

/** Unless it says otherwise, it acts on the item itself, and its hint is its label. */
export type Offered = Omit<Action, 'about' | 'hint'> & Partial<Action>;

/** Declares an action: it gives nothing for an item that the action has nothing to do with. */
export type Offer = (subject: Subject, draft: Draft) => Offered | Offered[] | undefined;

/** The call to make, given the text that the action's prompt was answered with. */
export function callOf({ operation, input, prompt }: Action, text = ''): Call {
  if (!prompt) return { operation, input };
  const [usual] = Object.keys(prompt.presets ?? {});
  return { operation, input: { ...input, [prompt.field]: usual ? text.trim() || usual : text } };
}

export const undone = (): Outcome => ({ text: 'Undone.' });

/** An undo of one call. */
export function undoBy<Result>(call: Call, outcome: (result: Result) => Outcome = undone): Undo {
  return { calls: [call], outcome: ([attempt]) => outcome((attempt as { result: Result }).result) };
}
