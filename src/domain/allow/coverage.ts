import { posix } from 'node:path';
import type { DialogContent } from '../../../schemas/dialog';
import { isTooLarge } from '../dialogs/content';
import { destructionIn } from '../dialogs/view';
import { Refused } from '../errors';
import { destructions } from '../needs/destruction';
import { isWithin } from '../projects';
import { withoutCredentials } from '../text/secrets';
import { hasRiskyFlag, leadsOut } from './arguments';
import { isPlainFilter } from './filters';
import { usualLength, whatRuns } from './programs';
import { isToolRule, namesTool, ruleText, toolRuleFor, type Words } from './rule';
import { type SimpleCommand, simpleCommandsOf } from './shell';

// Whether rules cover what a dialog asks. This file loads the shell parser, so others `require` it when they need it.

export interface Coverage {
  /** The rules that it takes; nothing where they do not cover all of it. */
  used: Words[] | undefined;
  /** The rules that would cover the rest. Empty where no rule could. */
  suggestions: Words[];
}

/** What only the dialog's own host knows. */
export interface Host {
  /** Whether a path belongs to the project, once links are followed. */
  isInProject(path: string): boolean;
  mayHaveBash3: boolean;
}

const NOT_COVERED: Coverage = { used: undefined, suggestions: [] };
/** A longer suggestion would hardly fit a second command, and could not be read at a glance. */
const MOST_SUGGESTED = { rules: 5, characters: 100 };
const TAKES_MESSAGE = /^(git (commit|tag)|gh (pr|issue|release))$/;
const MESSAGE_FLAG = /^(-a?m|--(message|title|body|notes))$/;

/** On any other host, only a path's text counts. */
function unknownHost(root: string): Host {
  return { isInProject: (path) => isWithin(posix.resolve(path), root), mayHaveBash3: true };
}

/** Quotes and padding can hide a flag from the check of the whole text, so this looks at the words as they will run. */
function destroys(words: Words, end: number): boolean {
  const [lead, rest] = [words.slice(0, end), words.slice(end).filter((word) => !/\s/.test(word))];
  const flags = rest.filter((word) => word.startsWith('-'));
  const orders = rest.join(' ').length > 200 ? [rest, ...flags.map((flag) => [flag, ...rest.slice(0, 4)])] : [rest];
  return orders.some((args) => !destructions({ text: [...lead, ...args].join(' '), language: 'code' }).next().done);
}

/** The fewest first words that a rule must have to cover a command, and the number to suggest. */
function lengthsFor(command: SimpleCommand, host: Host): { least: number; usual: number } | undefined {
  const { words, hasHereDocument, folders } = command;
  const runs = whatRuns(words);
  if (!runs || isToolRule(words) || destroys(words, runs.end)) return undefined;
  const takesMessage = TAKES_MESSAGE.test(runs.name);
  if (hasHereDocument && !takesMessage) return undefined;
  // That `-m` may be the value of another flag, so what looks like a flag is never taken for a message.
  const isMessage = (word: string, at: number): boolean =>
    takesMessage && MESSAGE_FLAG.test(words[at - 1] ?? '') && !/^-\S/.test(word);
  const args = words.map((word, at) => (isMessage(word, at) ? '' : word));
  // Not resolved here: after a link, `..` leads elsewhere than the text says.
  const isInside = (path: string): boolean =>
    folders.every((folder) => host.isInProject(path.startsWith('/') ? path : `${folder}/${path}`));
  const outside = args.findLastIndex((word) => leadsOut(word, isInside));
  const least = hasRiskyFlag(args, runs) ? words.length : Math.max(runs.end, outside + 1);
  return { least, usual: Math.max(least, usualLength(words, runs)) };
}

function startsWith(words: Words, rule: Words): boolean {
  return rule.every((word, at) => word === words[at]);
}

function coverageOfCommand(text: string, cwd: string, rules: readonly Words[], host: Host): Coverage {
  const changeFolder = (from: string, to: string): string | undefined => {
    // Shells differ on where `link/..` leads.
    const folder = !/[^./]\/+\.\.(\/|$)/.test(to) && posix.resolve(from, to);
    return folder && host.isInProject(folder) ? folder : undefined;
  };
  const commands = host.isInProject(cwd) ? simpleCommandsOf(text, cwd, { ...host, changeFolder }) : undefined;
  const [used, suggestions] = [new Set<Words>(), [] as Words[]];
  for (const command of commands ?? []) {
    const { words, isPiped, hasHereDocument } = command;
    if (isPiped && !hasHereDocument && isPlainFilter(words)) continue;
    const lengths = lengthsFor(command, host);
    if (!lengths) return NOT_COVERED;
    const covers = (rule: Words): boolean => rule.length >= lengths.least && startsWith(words, rule);
    const rule = rules.find(covers);
    if (rule) used.add(rule);
    else if (!suggestions.some(covers)) suggestions.push(words.slice(0, lengths.usual));
    if (suggestions.length > MOST_SUGGESTED.rules) return NOT_COVERED;
  }
  if (suggestions.length === 0) return used.size > 0 ? { used: [...used], suggestions } : NOT_COVERED;
  const isReadable = (words: Words): boolean =>
    ruleText(words).length <= MOST_SUGGESTED.characters && !words.some((word) => word.includes('\n'));
  return suggestions.every(isReadable) ? { used: undefined, suggestions } : NOT_COVERED;
}

export function coverageOf(content: DialogContent, rules: readonly Words[], host?: Host): Coverage {
  const { type, tool, command = '', cwd, checkout, rulesApply } = content;
  if (type !== 'permission' || !rulesApply || !checkout || isTooLarge(content) || destructionIn(content))
    return NOT_COVERED;
  if (rulesApply === 'command') return coverageOfCommand(command, cwd, rules, host ?? unknownHost(checkout.root));
  const rule = rules.find((words) => namesTool(words, tool));
  return rule ? { used: [rule], suggestions: [] } : { used: undefined, suggestions: [toolRuleFor(tool)] };
}

const NO_SHELL = { changeFolder: () => undefined, mayHaveBash3: true };

/** The words of a rule as the person typed it. It refuses one that would allow anything, or could never answer. */
export function checkedRule(text: string): string[] {
  const refused = (why: string, hint: string): Refused => new Refused(`“${text}” cannot be a rule: ${why}.`, hint);
  const [command, ...more] = (/^[^<>]*$|['"]/.test(text) && simpleCommandsOf(text, '/', NO_SHELL)) || [];
  if (!command || more.length > 0 || command.hasHereDocument)
    throw refused('it is not plain words', "Give one command's first words, with no `*`, as in 'npm test'.");
  const { words } = command;
  if (isToolRule(words) && !/^mcp__[\w.-]+__[\w.-]+$/.test(words.join(' ')))
    throw refused('it names no single tool', 'Write it as mcp__SERVER__TOOL.');
  const runs = whatRuns(words);
  if (withoutCredentials(text) !== text)
    throw new Refused('A rule cannot contain a secret, as rules are synced.', 'End it before that word.');
  if (!runs) {
    const hint = "Go on to the word that says what runs, and put each rule in quotes, as in 'npx vitest'.";
    throw refused('it would allow anything', hint);
  }
  if (destroys(words, runs.end)) throw refused('it is destructive', 'Such a command always comes to you.');
  return words;
}
