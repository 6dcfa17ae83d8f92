import type { Question } from '../../../schemas/dialog';

/** A form as far as it is filled in. */
export interface Draft {
  /** The question that the keys answer. Past the last one, the form is ready to send. */
  at: number;
  /** For each question: the chosen labels, or free text. */
  picks: readonly (string[] | string | undefined)[];
}

export const EMPTY_DRAFT: Draft = { at: 0, picks: [] };

export function isPicked({ picks }: Draft, at: number): boolean {
  return (picks[at]?.length ?? 0) > 0;
}

export function labelsAt({ picks }: Draft, at: number): string[] {
  const pick = picks[at];
  return Array.isArray(pick) ? pick : [];
}

function withPick({ at, picks }: Draft, pick: string[] | string): Draft {
  return { at, picks: Object.assign([...picks], { [at]: pick }) };
}

/** Answers the present question, and goes on to the next. */
export function answered(draft: Draft, pick: string[] | string): Draft {
  return { ...withPick(draft, pick), at: draft.at + 1 };
}

export function toggled(draft: Draft, { options }: Question, label: string): Draft {
  const before = labelsAt(draft, draft.at);
  const labels = options.map((option) => option.label).filter((each) => before.includes(each) !== (each === label));
  return withPick(draft, labels);
}
