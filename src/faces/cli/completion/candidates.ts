import type { Command, Option } from 'commander';
import { OWNERS, SIDES } from '../../../../schemas/board';
import { KINDS, LEVELS } from '../../../../schemas/need';
import { AGENT_STATES } from '../../../../schemas/session';
import { boardItems, openBoard } from '../../../app/board/read';
import type { Context } from '../../../app/context/context';
import { listNeeds } from '../../../app/needs/list';
import { showNeed } from '../../../app/needs/show';
import { TARGET_NAMES } from '../../../app/setup/setup';
import { fleetStatus } from '../../../app/status/status';
import { showSet } from '../../../app/substates/read';
import { hookNames } from '../../../clients/all';
import { truncate, visible } from '../../terminal/text';
import { gistOf } from '../../words/sessions';
import { FILES, SCRIPTS } from './scripts';

type Open = (dir?: string) => Context;
type Candidate = [word: string, description?: string];

/** What has been typed before the word that is being completed. */
interface Typed {
  command: Command;
  operands: string[];
  values: Map<string, string>;
  /** The flag whose value comes next. */
  pending: Option | undefined;
}

const words = (list: readonly string[]): Candidate[] => list.map((word) => [word]);

const FLAG_VALUES: Record<string, readonly string[]> = { kind: KINDS, level: LEVELS, whose: OWNERS, as: SIDES };
const FIXED_OPERANDS: Record<string, readonly string[][]> = {
  report: [[...AGENT_STATES]],
  setup: [TARGET_NAMES],
  hook: [hookNames()],
  completion: [Object.keys(SCRIPTS)],
  mark: [[], ['stopped', 'running']],
};
/** A shell puts a candidate on the command line as it is, and agents choose board keys and session ids. */
const SAFE_WORD = /^[\w./@+=-]+$/;

function read(program: Command, before: readonly string[]): Typed {
  const typed: Typed = { command: program, operands: [], values: new Map(), pending: undefined };
  for (const word of before) {
    const { command, pending } = typed;
    const child = typed.operands.length === 0 && command.commands.find((each) => each.name() === word);
    typed.pending = undefined;
    if (pending) typed.values.set(pending.name(), word);
    else if (word.startsWith('-'))
      typed.pending = command.options.find((option) => option.long === word && option.required);
    else if (child) typed.command = child;
    else typed.operands.push(word);
  }
  return typed;
}

function needsOf(context: Context, command: string): Candidate[] {
  const { needs } = listNeeds(context);
  const { undelivered } = ['rule', 'withdraw', 'comment'].includes(command)
    ? { undelivered: [] }
    : fleetStatus(context);
  return [...needs, ...undelivered].map(({ id, title }) => [id, title]);
}

function operandsOf({ command, operands, values }: Typed, open: Open): Candidate[] {
  const fixed = FIXED_OPERANDS[command.name()]?.[operands.length];
  if (fixed) return words(fixed);
  const last = command.registeredArguments.at(-1);
  const name = (command.registeredArguments[operands.length] ?? (last?.variadic ? last : undefined))?.name();
  if (name === undefined) return [];
  if (name === 'dir') return [[FILES]];
  const context = open(values.get('dir'));
  const group = command.parent?.name();
  if (group === 'substates') return name === 'id' ? showSet(context).states.map(({ id, name }) => [id, name]) : [];
  if (group === 'board') {
    const { items } = boardItems(openBoard(context, { board: values.get('board') }));
    return name === 'key' ? items.map(({ key, about }) => [key, about]) : [];
  }
  if (name === 'id') return needsOf(context, command.name());
  if (name === 'session') return fleetStatus(context).sessions.map((session) => [session.id, gistOf(session)]);
  return name === 'key' ? showNeed(context, operands[0] ?? '').options.map(({ key, label }) => [key, label]) : [];
}

function candidatesFor(typed: Typed, current: string, open: Open): Candidate[] {
  const { command, pending } = typed;
  const help = command.createHelp();
  if (pending) return /<(file|path)>/.test(pending.flags) ? [[FILES]] : words(FLAG_VALUES[pending.name()] ?? []);
  if (current.startsWith('-'))
    return help.visibleOptions(command).map(({ long = '', description }) => [long, description]);
  if (command.commands.length > 0)
    return help.visibleCommands(command).map((each) => [each.name(), each.description()]);
  return operandsOf(typed, open);
}

/** The lines that the shell scripts read. The last of `typedWords` is the one under the cursor. */
export function completions(program: Command, typedWords: readonly string[], open: Open): string[] {
  const current = typedWords.at(-1) ?? '';
  return candidatesFor(read(program, typedWords.slice(0, -1)), current, open)
    .filter(([word]) => word === FILES || (SAFE_WORD.test(word) && word.startsWith(current)))
    .map(([word, description]) => (description ? `${word}\t${truncate(visible(description), 70)}` : word));
}
