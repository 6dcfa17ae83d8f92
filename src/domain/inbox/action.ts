import type { FilePart } from '../../../schemas/evidence';
import type { AnswerInput } from '../dialogs/answer';
import { same } from '../hash';
import type { Subject } from './subject';

/** An entry of the table of operations, with its input. */
export interface Call {
  operation: string;
  input: object;
}

/** What the person has typed or ticked so far. The actions' inputs are made from it. */
export interface Draft {
  note?: string | undefined;
  /** The part of a diff that they take, with the digest of the ask that they picked it from. */
  part?: { digest: string; only: FilePart[] } | undefined;
  /** Their answer to each question of a form. */
  picks?: AnswerInput['picks'];
  /** The question for which they began a reply, if that is not the session's present one. */
  question?: string | undefined;
  /** Names this draft, so that sending it twice writes it once. */
  once?: string | undefined;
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
  /** Text that the action sends, and that a screen must show whole with the question. */
  shows?: string;
}

export function asking(question: string): Confirmation {
  return { question, brief: question };
}

/** A confirmation that gets no answer within this time is dropped, so that no later press can complete it. */
export const CONFIRM_WITHIN_MS = 10_000;
/** How long a screen goes on saying what was done. A warning stays until the person does something. */
export const SAID_FOR_MS = 15_000;

/** What a screen says and does once an action has run. */
export interface Outcome {
  text: string;
  more?: string[];
  isWarning?: boolean;
  /** The item is dealt with, and the next one comes up. */
  goesOn?: boolean;
  /** The `ref` of an item to bring into view. */
  shows?: string | undefined;
  /** What changes in an item's unsent note and part. */
  draft?: { ref: string } & Pick<Draft, 'note' | 'part'>;
  undo?: Undo | undefined;
  /** Of an undo, which is a write itself: it points the undo of the act before at what that write has put back. */
  follows?(call: Call): Call;
}

/** How one call of an undo ended. */
export type Attempt = { result: unknown; error?: undefined } | { error: string };

/**
 * Takes back that very act, or is refused. Where its only call fails, a screen shows the error in place of the outcome.
 * Of several calls, one that fails stops no other.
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
  /** What a message calls that, in place of its id. */
  subject: string;
  /** The first is the one to show. */
  keys: string[];
  label: string;
  /** A word or two to stand beside its key. */
  hint: string;
  /** Set where a screen gives it a place of its own. Any other action is a plain button. */
  role?: 'option' | 'words' | 'answer' | 'reply';
  /** The precondition: why it cannot be done now. */
  whyNot?: string | undefined;
  /** The person would look for it here, so a screen that leaves it out says why. */
  isExpected?: boolean;
  confirmation?: Confirmation | undefined;
  prompt?: Prompt;
  /** It says yes to the item's body, or also to the lasting grants below that. A screen must first have shown them. */
  mustBeSeen?: 'body' | 'grants' | undefined;
  /** It replaces a ruling, which a screen must not let a stray key do. */
  replaces?: boolean;
  /** `result` is what the operation gave, and `text` what the prompt was answered with. */
  outcome(result: never, now: number, text: string): Outcome;
}

/** Unless it says otherwise, it acts on the item itself, and its hint is its label. */
export type Offered = Omit<Action, 'about' | 'subject' | 'hint'> & Partial<Action>;

/** Declares an action: it gives nothing for an item that the action has nothing to do with. */
export type Offer = (subject: Subject, draft: Draft) => Offered | Offered[] | undefined;

/** The call to make, given the text that the action's prompt was answered with. */
export function callOf({ operation, input, prompt }: Action, text = ''): Call {
  if (!prompt) return { operation, input };
  const [usual] = Object.keys(prompt.presets ?? {});
  return { operation, input: { ...input, [prompt.field]: usual ? text.trim() || usual : text } };
}

/** An undo of one call. */
export function undoBy<Result>(call: Call, outcome: (result: Result) => Outcome): Undo {
  return { calls: [call], outcome: ([attempt]) => outcome((attempt as { result: Result }).result) };
}

/** Said where the item that an outcome goes on to takes the place of its subject, so that the two are not confused. */
export const HERE_IS_THE_NEXT = 'Here is the next.';

/** For `follows`: a call whose input has all of `was` gets `is` in their place. */
export function replacing(was: object, is: object): (call: Call) => Call {
  return (call) => (same(call.input, { ...call.input, ...was }) ? { ...call, input: { ...call.input, ...is } } : call);
}
