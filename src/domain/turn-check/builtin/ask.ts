export type Wanted = 'decision' | 'act';

/** What one sentence asks of the person. */
export interface AskInText {
  /** From 0 to 1: how strongly this sentence would signal a wait if it came last. */
  strength: number;
  /** Null where the sentence does not say what kind of thing is wanted. */
  need: Wanted | null;
  /** The person is told outright to do it, so no reply to a later question will be enough. */
  isRequired?: boolean;
  /** How many sentences may follow before it counts for half. */
  reach: number;
}
