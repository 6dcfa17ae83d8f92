import type { Ask } from '../../../schemas/need';
import type { Problem } from '../errors';
import type { Risk } from './risk';

/** An asker that declared `edit` must learn why the rules of `irreversible` are held against it. */
export function withCause(problem: Problem, ask: Ask, risk: Risk): Problem {
  const raised = risk.raisedBecause && `the kind was raised from ${ask.kind} to ${risk.kind}: ${risk.raisedBecause}`;
  const risky = risk.irreversibleBecause ?? (risk.impact === 'high' ? risk.impactBecause : undefined);
  const cause = problem.field === 'level' ? (raised ?? risky) : problem.rule === 'needEvidenceRule' && raised;
  return cause ? { ...problem, message: `${problem.message} (${cause})` } : problem;
}

/** An overwrite is often only the asker's way of writing an edit. */
export function withEditInstead(problem: Problem): Problem {
  if (problem.field !== 'level' && problem.rule !== 'needEvidenceRule') return problem;
  return { ...problem, mend: `${problem.mend} Or give the change as {path, old, new}, not as content.` };
}
