import { LIMITS } from '../../../schemas/limits';
import { type Ask, askSchema, type Need, needSchema } from '../../../schemas/need';
import { NeedsError, type Problem, Refused } from '../errors';
import { conform, onePerField, validate } from '../shape/validate';
import { isMapping } from '../shape/values';
import { clipped } from '../text/on-demand';
import { findSecret, secretProblems } from '../text/secrets';
import type { Risk } from './risk';
import { limitProblem, needEvidenceRule, needLevelRule, recordProblems, schemaProblem } from './rules';

const DERIVED = ['reversible', 'impact'];
const FILLED_IN = ['id', 'createdAt', 'pane', 'seenAt', 'withdrawnAt', 'revision', 'stamp'];

const MENDS: [field: RegExp, mend: string][] = [
  [/^title$/, "Put the question in one line of at most 80 characters: --title 'Raise the pool size to 20?'"],
  [/^why$/, "Say in 1 to 3 sentences why it matters: --why 'Checkout times out at peak.'"],
  [/^options\[/, "Write each option as --option 'key|label|consequence', with a short key such as y or n."],
];

const mendOf = ({ field, mend }: Problem): string => MENDS.find(([fields]) => fields.test(field))?.[1] ?? mend;

/** Parses as much of an ask as it can, so that later rules can report their problems too. */
export function readAsk(data: unknown): { ask: Ask; problems: Problem[] } {
  if (!isMapping(data)) {
    const mend = 'Write "key: value" lines: kind, title, why, options, recommendation, evidence.';
    throw refusal([schemaProblem('ask', 'is empty, or is not a mapping', mend)]);
  }
  const typed = (keys: string[]): string[] => keys.filter((key) => data[key] !== undefined);
  const mend = 'Leave it out.';
  const message = 'is derived from the evidence, never typed';
  const problems: Problem[] = [
    ...typed(DERIVED).map((field) => ({ rule: 'derivedFacts', field, message, mend })),
    ...typed(FILLED_IN).map((field) => schemaProblem(field, 'is filled in for you', mend)),
  ];
  const rest = Object.entries(data).filter(([key]) => !DERIVED.includes(key) && !FILLED_IN.includes(key));
  const ask = conform(askSchema, Object.fromEntries(rest), '', problems) as Ask;
  if (!ask.kind) {
    const mend = 'Give --kind: edit, schema, choice, spend, irreversible, credential, quota or constraint.';
    problems.push(schemaProblem('kind', 'is missing', mend));
  }
  return { ask, problems: onePerField(problems) };
}

function limitProblems({ options, evidence, key = '' }: Need): Problem[] {
  const isBadKey = key.length > LIMITS.keyCharacters || /\p{Cc}/u.test(key);
  const keyRule = `must be one line of at most ${LIMITS.keyCharacters} characters`;
  return [
    options.length > LIMITS.options && limitProblem('options', `${LIMITS.options} options`, 'Offer the best few.'),
    Buffer.byteLength(evidence.note) > LIMITS.noteBytes && limitProblem('evidence.note', '16 KiB', 'Shorten it.'),
    isBadKey && schemaProblem('key', keyRule, 'Give a short name: --key disk-full'),
  ].filter((problem) => problem !== false);
}

/** A secret in an added line can be replaced by a placeholder. One that is already in the file needs another mend. */
function secretInDiff(path: string, diff: string, mendOfAdded: string): Problem[] {
  const secret = findSecret(diff);
  if (!secret) return [];
  const isAdded = diff.split('\n', secret.line).at(-1)?.startsWith('+');
  const message = `${isAdded ? 'adds' : 'shows, in a line that the file holds now,'} what looks like ${secret.what}`;
  const mend = isAdded
    ? mendOfAdded
    : 'Records get synced. Leave that line unchanged in the diff and name it in the note, or ask as a choice with no diff.';
  return [{ rule: 'noSecrets', field: `diff of ${path}`, message, mend }];
}

function secretsIn({ key = '', title, why, options, evidence }: Need): Problem[] {
  const mend = 'Records get synced. Take it out, or write a placeholder such as ${API_TOKEN}.';
  return [
    ...secretProblems('title', title, mend),
    ...secretProblems('key', key, mend),
    ...secretProblems('why', why, mend),
    ...options.flatMap((option, at) => secretProblems(`options[${at}]`, Object.values(option).join('\n'), mend)),
    ...secretProblems('evidence.note', evidence.note, mend),
    ...evidence.files.flatMap(({ path, diff }) => secretInDiff(path, diff, mend)),
  ];
}

/** It is told of earlier failures, so that their consequences are not reported as more problems. */
export function problemsOfNewNeed(need: Need, failed: { kindIsUnknown: boolean; diffWasRefused: boolean }): Problem[] {
  const { kindIsUnknown, diffWasRefused } = failed;
  const bounded = { ...need, options: need.options.slice(0, LIMITS.options + 1) };
  // Files would have made a choice an edit, which needs no note.
  const evidence = kindIsUnknown || (diffWasRefused && need.kind === 'choice') ? [] : needEvidenceRule(need);
  return [
    ...validate(needSchema, bounded).problems.map((problem) => ({ ...problem, mend: mendOf(problem) })),
    ...recordProblems(bounded),
    ...limitProblems(need),

    ...evidence.filter(({ field }) => !(diffWasRefused && field === 'evidence.files')),
    ...needLevelRule(need),
    ...secretsIn(bounded),
  ];
}

/** Malformed input alone is bad usage; anything that a rule turns down is a refusal. */
export function refusal(found: readonly Problem[]): NeedsError {
  const problems = found.slice(0, LIMITS.problems).map(({ rule, field, message, mend }) => ({
    rule,
    field: clipped(field),
    message: clipped(message),
    mend: clipped(mend),
  }));
  const rules = [...new Set(found.map(({ rule }) => rule))];
  const more = problems.length === LIMITS.problems ? ' or more' : '';
  const count = problems.length === 1 ? '1 problem' : `${problems.length}${more} problems`;
  const message = `The ask was refused, and nothing was written: ${count} (${rules.join(', ')}).`;
  const hint = 'Mend them all and ask again. --dry-run checks an ask without filing it.';
  const isMalformed = rules.every((rule) => rule === 'schema' || rule === 'limit');
  return isMalformed ? new NeedsError('usage', message, hint, problems) : new Refused(message, hint, problems);
}

/**
 * Adds why the kind or the impact was raised. Otherwise an asker that declared `edit` is refused by a rule of
 * `irreversible`, and cannot tell why.
 */
export function withCause(problem: Problem, ask: Ask, risk: Risk): Problem {
  const raised = risk.raisedBecause && `the kind was raised from ${ask.kind} to ${risk.kind}: ${risk.raisedBecause}`;
  const risky = risk.irreversibleBecause ?? (risk.impact === 'high' ? risk.impactBecause : undefined);
  const cause = problem.field === 'level' ? (raised ?? risky) : problem.rule === 'needEvidenceRule' && raised;
  return cause ? { ...problem, message: `${problem.message} (${cause})` } : problem;
}

/** An asker often gives a whole file where it means an edit, so the mend suggests the form that overwrites nothing. */
export function withEditInstead(problem: Problem): Problem {
  if (problem.field !== 'level' && problem.rule !== 'needEvidenceRule') return problem;
  return { ...problem, mend: `${problem.mend} Or give the change as {path, old, new}, not as content.` };
}
