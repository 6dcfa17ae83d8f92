import type { DialogContent } from '../../../schemas/dialog';
import type { Rule, Tally } from '../../../schemas/rule';
import { isSameProject, type Place, projectKey } from '../projects';
import type { Unverified } from '../proof';
import { shellWord } from '../text/shell-words';
import { DAY, millis } from '../time';

export type Words = readonly string[];

/** A rule as it is typed and shown. */
export function ruleText(words: Words): string {
  return words.map(shellWord).join(' ');
}

export const USUAL_DAYS = 30;

export interface RuleRow {
  id: string;
  /** As `add` takes them. */
  words: string;
  project: string;
  /** The host where it was made. */
  host: string;
  until: string;
  /** How many dialogs it has answered, on all hosts. */
  answered: number;
  /** Present where it does not count on this host. */
  unverified?: Unverified;
}

export interface AddedRules {
  rules: RuleRow[];
  /** The hosts that do not trust this one, where the rules therefore do not count. */
  notTrusted: string[];
}

/** Where a dialog was opened, or where a rule is made. */
export type Scope = Pick<Rule, 'project' | 'place'>;

export function scopeOf(host: string, { project, checkout }: DialogContent): Scope | undefined {
  return project && checkout ? { project, place: { host, cwd: checkout.root, checkout } } : undefined;
}

export function isFor(rule: Scope, { project, place }: Scope): boolean {
  const isOther = rule.place && place && !isSameProject(rule.place satisfies Place, place);
  return projectKey(rule.project) === projectKey(project) && !isOther;
}

export function stands({ until, isRemoved }: Rule, now: number): boolean {
  return !isRemoved && millis(until) > now;
}

export const MCP_PREFIX = 'mcp__';

export function isToolRule([first = '']: Words): boolean {
  return first.startsWith(MCP_PREFIX);
}

/** Most clients call a tool `mcp__SERVER__TOOL`, and some `SERVER_TOOL`. Some put `_` for each other sign. */
export function namesTool([name = '']: Words, tool: string): boolean {
  const spelt = isToolRule([tool]) ? name : name.slice(MCP_PREFIX.length).replace('__', '_');
  return isToolRule([name]) && spelt.replace(/\W/g, '_') === tool.replace(/\W/g, '_');
}

export function toolRuleFor(tool: string): Words {
  return [isToolRule([tool]) ? tool : MCP_PREFIX + tool.replace('_', '__')];
}

export function hoursOfLastDay({ byHour }: Pick<Tally, 'byHour'>, now: number): [hour: string, count: number][] {
  return Object.entries(byHour).filter(([hour]) => millis(hour) > now - DAY);
}
