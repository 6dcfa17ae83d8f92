export type Wanted = 'decision' | 'act';

/** One sentence's claim on the person. */
export interface AskInText {
  /** From 0 to 1: how sure this sentence alone makes a wait, were it the last. */
  strength: number;
  /** Null where the sentence does not say what kind of thing is wanted. */
  need: Wanted | null;
  /** The person is told outright to do it, so no reply to a later question will be enough. */
  isRequired?: boolean;
  /** How many sentences may follow before it counts for half. */
  reach: number;
}
