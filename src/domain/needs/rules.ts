import { type Kind, type Need, needSchema, type Option } from '../../../schemas/need';
import type { Problem } from '../errors';
import { applyOnOf } from '../rulings/state';
import { unknownValuesIn } from '../shape/validate';
import { clipped } from '../text/on-demand';
import { countSentences } from '../text/sentences';
import { statesAmount } from './money';

/**
 * The options, for an error about an unknown key. No near spelling is suggested, as it could be the opposite choice.
 */
export function listOfOptions(options: readonly Pick<Option, 'key' | 'label'>[]): string {
  return options.map(({ key, label }) => (label ? `${key} (${clipped(label)})` : key)).join(', ');
}

/** Loads the many patterns of `risk.ts` only when a need is to be judged, which a hook seldom does. */
export function destructionIn(need: Need): string | undefined {
  return (require('./risk') as typeof import('./risk')).destructionIn(need);
}

type Demand = { what: string; example: string; isMet?: (note: string) => boolean };

const hasNumber = (note: string): boolean => /[0-9０-９]/.test(note);

const NOTE_DEMANDS: Record<Exclude<Kind, 'edit' | 'schema'>, Demand> = {
  choice: { what: 'what was read or tried', example: 'Read both drivers; only the first has pooling.' },
  spend: { what: 'an amount and its currency', example: '40 USD a month.', isMet: statesAmount },
  irreversible: { what: 'the blast radius', example: 'Removes 1,200 rows of audit_log; there is no backup.' },
  credential: { what: 'the step that the person must take', example: 'Run gh auth login on this host.' },
  quota: { what: 'the limit that was hit, as a number', example: 'Hit 5000 requests an hour.', isMet: hasNumber },
  constraint: { what: 'the rule that stands in the way', example: 'CONTRIBUTING.md forbids new dependencies.' },
};

/** Each kind must bring what the person needs in order to decide it. */
export function needEvidenceRule({ kind, title, why, options, evidence }: Need): Problem[] {
  const rule = 'needEvidenceRule';
  if (kind === 'edit' || kind === 'schema') {
    if (evidence.files.length > 0) return [];
    const mend = 'Pass the change as --diff FILE, or list it under evidence.files, before you make the edit.';
    return [{ rule, field: 'evidence.files', message: `a need of kind ${kind} must bring a file with its diff`, mend }];
  }
  const { what, example, isMet = () => true } = NOTE_DEMANDS[kind];
  if (evidence.note.trim() !== '' && isMet(evidence.note)) return [];
  // A price is often in the option that it belongs to, and need not be said twice.
  const elsewhere = [title, why, ...options.flatMap(({ label, consequence }) => [label, consequence])];
  if (kind === 'spend' && elsewhere.some(statesAmount)) return [];
  const message = `a need of kind ${kind} must bring a note with ${what}`;
  return [{ rule, field: 'evidence.note', message, mend: `Say it in the note, for example --note '${example}'` }];
}

/** Why no default may be taken on the person's silence; empty where one may. */
function reasonsToBlock({ kind, reversible, impact }: Need): string[] {
  return [
    (!reversible || kind === 'spend' || kind === 'irreversible') && 'it is not reversible',
    impact === 'high' && 'its impact is high',
    (kind === 'credential' || kind === 'constraint') && `only the person can settle a ${kind} need`,
  ].filter((reason) => reason !== false);
}

export function needLevelRule(need: Need): Problem[] {
  const rule = 'needLevelRule';
  const fields = ['default', 'decideBy'] as const;
  if (need.level === 'blocking') {
    const mend = 'Leave it out, or make the need optional with --level optional.';
    return fields
      .filter((field) => need[field])
      .map((field) => ({ rule, field, message: `a blocking need has no ${field}`, mend }));
  }
  const reasons = reasonsToBlock(need);
  if (reasons.length > 0) {
    const mend = 'Ask it as blocking: leave out --level, --default and --decide-by, and wait for the ruling.';
    return [{ rule, field: 'level', message: `this need cannot be optional: ${reasons.join(', and ')}`, mend }];
  }
  const mends = { default: 'Name the option to go on with: --default KEY.', decideBy: 'Give one: --decide-by 2h.' };
  return fields
    .filter((field) => !need[field])
    .map((field) => ({ rule, field, message: `an optional need must have a ${field}`, mend: mends[field] }));
}

export function defaultAppliesDiff(need: Need): boolean {
  return need.default !== '' && need.default === applyOnOf(need);
}

/** The part of the level rule that lets a default apply only a plain diff. It is moot where the need must block. */
export function plainDiffRule(need: Need): Problem[] {
  const { notPlain } = need.evidence;
  if (!notPlain || need.level === 'blocking' || !defaultAppliesDiff(need) || reasonsToBlock(need).length > 0) return [];
  const message = `a default may apply only a plain diff, and ${notPlain}`;
  const mend =
    'Ask it as blocking (leave out --level, --default and --decide-by), or give a --default that applies nothing.';
  return [{ rule: 'needLevelRule', field: 'default', message, mend }];
}

export function schemaProblem(field: string, message: string, mend: string): Problem {
  return { rule: 'schema', field, message, mend };
}

export function limitProblem(field: string, limit: string, mend: string): Problem {
  return { rule: 'limit', field, message: `is over the limit of ${limit}`, mend };
}

/** The rules of the record that tie one field to another, which its zod shape cannot express. */
export function recordProblems(need: Need): Problem[] {
  const { kind, options } = need;
  const problems: Problem[] = [];
  const report = (field: string, message: string, mend: string): void => {
    problems.push(schemaProblem(field, message, mend));
  };
  const sentences = countSentences(need.why);
  const shorten = 'Keep to three sentences, and move the detail to the note.';
  if (sentences > 3) report('why', `has ${sentences} sentences; 3 is the most`, shorten);
  if (options.length < 2 && kind !== 'credential') {
    const mend = "Give each as --option 'key|label|consequence'. Leaving things as they are is an option too.";
    report('options', `there must be at least two, not ${options.length}`, mend);
  }
  const taken = new Set<string>();
  for (const [at, { key }] of options.entries()) {
    if (taken.has(key.toLowerCase()))
      report(`options[${at}].key`, `"${key}" is used twice`, 'Keys must differ beyond case.');
    if (key) taken.add(key.toLowerCase());
  }
  for (const field of ['recommendation', 'default', 'applyOn'] as const) {
    if (!need[field] || options.some(({ key }) => key === need[field])) continue;
    const mend = taken.size > 0 ? `The keys are ${listOfOptions(options)}.` : 'Add it.';
    report(field, `"${need[field]}" is not the key of an option`, mend);
  }
  if (need.recommendation === '' && kind !== 'credential')
    report('recommendation', 'is missing', 'Say which option you would take: --recommend KEY.');
  return problems;
}

/** The level rule for a stored need. The evidence is judged again, as anybody may have edited `reversible`. */
export function storedLevelProblems(need: Need): Problem[] {
  const unknown = unknownValuesIn(needSchema, need);
  if (unknown.length > 0)
    return unknown.map((problem) => ({ ...problem, message: `${problem.field} ${problem.message}` }));
  const destruction = need.level === 'optional' && need.reversible ? destructionIn(need) : undefined;
  if (!destruction) return needLevelRule(need);
  const problems = needLevelRule({ ...need, reversible: false });
  return problems.map((problem) => ({ ...problem, message: `${problem.message} (${destruction})` }));
}

export function defectsOf(need: Need): Problem[] {
  return [...recordProblems(need), ...needEvidenceRule(need), ...storedLevelProblems(need)];
}
