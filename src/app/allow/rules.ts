import type { DialogContent } from '../../../schemas/dialog';
import { LIMITS } from '../../../schemas/limits';
import type { Rule } from '../../../schemas/rule';
import {
  type AddedRules,
  type RuleRow,
  ruleText,
  type Scope,
  scopeOf,
  stands,
  USUAL_DAYS,
} from '../../domain/allow/rule';
import { assertPerson } from '../../domain/caller';
import type { DialogView } from '../../domain/dialogs/view';
import { NeedsError, Refused } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { by } from '../../domain/order';
import { hostedRemotes, projectKey } from '../../domain/projects';
import { unverifiedOf } from '../../domain/proof';
import { resolveId } from '../../domain/resolve';
import { parseDuration } from '../../domain/text/duration';
import { DAY, iso, millis } from '../../domain/time';
import { RULES, TALLIES } from '../../store/kinds/all';
import { readWord, say } from '../../store/proof/proof';
import { Collection } from '../../store/records/collection';
import { withCollection } from '../../store/records/update';
import { checkoutOf, projectAndBranch } from '../../system/programs/git';
import type { Context } from '../context/context';
import { announce } from '../events/events';
import { listTrust } from '../trust/keys';
import { coverage, coverageBy, doubtAboutRule, rulesInForce, storedRules } from './standing';

// `needs allow`: adding, listing, removing and trying the person's standing rules.

function rowsOf(context: Context, rules: readonly Rule[]): RuleRow[] {
  const tallies = new Collection(context.store, TALLIES).records();
  return rules.map((rule) => {
    const { id, words, project, until, proof, stamp } = rule;
    const host = proof?.host ?? stamp?.host ?? '';
    const answered = tallies.reduce((sum, { byRule }) => sum + (byRule[id] ?? 0), 0);
    const doubt = doubtAboutRule(context, rule);
    const unverified = doubt && unverifiedOf('rule', host, doubt, 'needs allow add WORDS');
    return { id, words: ruleText(words), project, host, until, answered, ...(unverified && { unverified }) };
  });
}

function standingRules(context: Context): Rule[] {
  return storedRules(context).filter((rule) => stands(rule, context.now()));
}

export function listRules(context: Context): { rules: RuleRow[] } {
  const order = by<RuleRow>(
    ({ project }) => projectKey(project),
    ({ words }) => words,
  );
  return { rules: rowsOf(context, standingRules(context)).sort(order) };
}

/** A command in the caller's folder, as a dialog would ask it. */
function askedHere({ caller: { cwd } }: Context, command = ''): DialogContent {
  const checkout = checkoutOf(cwd);
  const { project } = projectAndBranch(checkout);
  return { type: 'permission', tool: '', cwd, project, checkout, command, rulesApply: 'command' };
}

function scopeFor(context: Context, project: string | undefined): Scope {
  if (project === undefined) return scopeOf(context.store.host, askedHere(context)) as Scope;
  if (project.trim() !== '') return { project: project.trim() };
  throw new NeedsError('usage', 'The project is empty.', 'Give its name, as `needs status` shows it.');
}

function lengthOf(text: string | undefined): number {
  const length = text === undefined ? USUAL_DAYS * DAY : parseDuration(text);
  if (length && length <= LIMITS.ruleDays * DAY) return length;
  throw new NeedsError('usage', `A rule cannot last "${text}".`, `Give a span such as 8h, up to ${LIMITS.ruleDays}d.`);
}

/** The same for the same words in the same project, so that adding a rule again renews it. */
function idOf(words: string[], { project, place }: Scope): string {
  const origin = place && (hostedRemotes(place.checkout)[0] ?? place.checkout.repository ?? place.checkout.root);
  return fingerprint([words, projectKey(project), origin], 8);
}

function write(context: Context, rule: Omit<Rule, 'keptUntil'> & Pick<Rule, 'id' | 'until'>): Rule {
  const { store } = context;
  const { id, words, project, place, until, isRemoved } = rule as Rule;
  withCollection(store, RULES, (rules) => {
    const { record, doubted } = readWord(store, RULES, id);
    const ends = [until, record?.keptUntil, doubted?.record.keptUntil].map((time) => millis(time) || 0);
    say<Rule>(rules, id, context.now(), {
      id,
      words,
      project,
      place,
      until,
      keptUntil: iso(Math.max(...ends)),
      isRemoved,
    });
  });
  announce(context, isRemoved ? 'rule.removed' : 'rule.added', { id, words: ruleText(words), project, until });
  return readWord(store, RULES, id).record as Rule;
}

export interface RuleOptions {
  project?: string | undefined;
  for?: string | undefined;
}

/** All or none. With `dialog`, they are for that dialog's project. */
export function addRules(context: Context, texts: string[], options: RuleOptions, dialog?: DialogView): AddedRules {
  assertPerson(context.caller, 'add a rule');
  if (texts.length === 0 || texts.length > LIMITS.rulesAtOnce || texts.some((text) => text.trim() === ''))
    throw new NeedsError('usage', `Give 1 to ${LIMITS.rulesAtOnce} rules, none empty.`, "One is 'npm test'.");
  if (dialog && options.project !== undefined)
    throw new NeedsError('usage', 'Both a project and a dialog were given.', 'Leave one out.');
  const scope = dialog ? scopeOf(dialog.host, dialog) : scopeFor(context, options.project);
  if (!scope) throw new Refused('That dialog names no project.', 'Run `needs allow add` in its folder.');
  const until = iso(context.now() + lengthOf(options.for));
  const all = new Map(texts.map(coverage().checkedRule).map((words) => [idOf(words, scope), words]));
  const rules = [...all].map(([id, words]) => write(context, { id, words, ...scope, until }));
  const notTrusted = listTrust(context).hosts.flatMap(({ host, trustsThisHost }) => (trustsThisHost ? [] : host));
  return { rules: rowsOf(context, rules), notTrusted };
}

/** Its record stays and says so, as sync would bring a deleted one back. */
export function removeRule(context: Context, text: string): RuleRow {
  assertPerson(context.caller, 'remove a rule');
  const rule = resolveId('rule', standingRules(context), text);
  const [row] = rowsOf(context, [rule]);
  write(context, { ...rule, isRemoved: true });
  return row as RuleRow;
}

export interface Checked {
  allowed: boolean;
  /** The rules that would cover the rest of it. Empty where none could. */
  suggestions: string[];
}

/** What the rules would say to each command, if an agent in the caller's folder asked for it. */
export function checkCommands(context: Context, commands: readonly string[], project?: string): Checked[] {
  const [rules, asked] = [rulesInForce(context, scopeFor(context, project)), askedHere(context)];
  return commands.map((command) => {
    const { used, suggestions } = coverageBy(context, rules, { ...asked, command }, context.store.host);
    return { allowed: used !== undefined, suggestions: suggestions.map(ruleText) };
  });
}

/** A dialog that can be answered, with the rules that would answer it. None is made of a mask. */
export function withSuggestions(context: Context, dialog: DialogView): DialogView {
  if (!dialog.answerable || !dialog.rulesApply) return dialog;
  const rules = rulesInForce(context, scopeOf(dialog.host, dialog));
  const suggestions = coverageBy(context, rules, dialog, dialog.host).suggestions.map(ruleText);
  return { ...dialog, suggestions: suggestions.some((text) => text.includes('[masked')) ? [] : suggestions };
}
