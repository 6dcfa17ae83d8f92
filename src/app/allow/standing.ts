import type { DialogContent } from '../../../schemas/dialog';
import type { Rule, Tally } from '../../../schemas/rule';
import type { Coverage } from '../../domain/allow/coverage';
import { hoursOfLastDay, isFor, type Scope, scopeOf, stands } from '../../domain/allow/rule';
import { same } from '../../domain/hash';
import { contentOf } from '../../domain/merge/stamps';
import { isWithin } from '../../domain/projects';
import type { Doubt } from '../../domain/proof';
import { HOUR, iso } from '../../domain/time';
import { hostName, RULES, TALLIES } from '../../store/kinds/all';
import { doubtAbout, judge } from '../../store/proof/proof';
import { Collection } from '../../store/records/collection';
import { update, withCollection } from '../../store/records/update';
import { realFileOf, realPathOf } from '../../system/files/work-files';
import { checkoutOf } from '../../system/programs/git';
import type { Context } from '../context/context';

// Which rules count on this host, what they cover, and how often they have answered.

export const coverage = (): typeof import('../../domain/allow/coverage') => require('../../domain/allow/coverage');

export function storedRules({ store }: Context): Rule[] {
  return [...new Collection(store, RULES).readAll().records].flatMap(([name, rule]) => (name === rule.id ? rule : []));
}

/**
 * Unlike the person's other records, a rule never falls back to its last proven copy. It must be proven at each use, and be
 * its newest version. So it ends with the trust in its host, and even a removal that cannot be proven stops it.
 */
export function doubtAboutRule({ store }: Context, rule: Rule): Doubt | undefined {
  const doubt = doubtAbout(store, RULES.folder, rule, rule.stamp?.host);
  const newest = doubt ? undefined : judge(store, RULES, rule.id, rule).record;
  return doubt ?? (newest && same(contentOf(newest), contentOf(rule)) ? undefined : 'replaced');
}

export function rulesInForce(context: Context, scope: Scope | undefined): Rule[] {
  const counts = (rule: Rule): boolean => !doubtAboutRule(context, rule) && stands(rule, context.now());
  return scope ? storedRules(context).filter((rule) => isFor(rule, scope) && counts(rule)) : [];
}

/** For a dialog of this host, links are followed, and each worktree belongs to the project. */
export function coverageBy({ store }: Context, rules: readonly Rule[], content: DialogContent, host: string): Coverage {
  const { root = '', repository } = content.checkout ?? {};
  const isInProject = (path: string): boolean => {
    const real = realFileOf(path)?.path;
    if (real === undefined) return false;
    return isWithin(real, realPathOf(root)) || (repository !== undefined && checkoutOf(real).repository === repository);
  };
  const words = rules.map((rule) => rule.words);
  return coverage().coverageOf(
    content,
    words,
    host === store.host ? { isInProject, mayHaveBash3: process.platform === 'darwin' } : undefined,
  );
}

/** Gives a function that gives the rules which cover a dialog of this host, if they do. It tries each set of rules once. */
export function ruleFinder(context: Context, content: DialogContent): () => Rule[] | undefined {
  const { host } = context.store;
  let tried: Rule[] = [];
  return () => {
    const rules = content.rulesApply ? rulesInForce(context, scopeOf(host, content)) : [];
    if (rules.length === 0 || same(rules, tried)) return undefined;
    tried = rules;
    const { used } = coverageBy(context, rules, content, host);
    return used && rules.filter(({ words }) => used.includes(words));
  };
}

export function countAnswer(context: Context, rules: readonly Rule[]): void {
  const { store } = context;
  const now = context.now();
  const known = new Set(new Collection(store, RULES).names());
  const added = (counts: [string, number][], keys: string[]): Record<string, number> => {
    const all = Object.fromEntries(counts);
    for (const key of keys) all[key] = (all[key] ?? 0) + 1;
    return all;
  };
  const counted = ({ byRule, byHour }: Tally = { byRule: {}, byHour: {} }): Tally => ({
    byRule: added(
      Object.entries(byRule).filter(([id]) => known.has(id)),
      rules.map(({ id }) => id),
    ),
    byHour: added(hoursOfLastDay({ byHour }, now), [iso(now - (now % HOUR))]),
  });
  withCollection(store, TALLIES, (tallies) =>
    update(tallies, hostName(store.host), { by: 'rule', now, startsOver: true }, counted),
  );
}
