import type { Command } from 'commander';
import { changeSet } from '../../../app/substates/change';
import { type SetView, showSet } from '../../../app/substates/read';
import { NeedsError } from '../../../domain/errors';
import type { SetChange } from '../../../domain/substates/set';
import { visible } from '../../../domain/text/visible';
import { type Display, prose } from '../../terminal/layout';
import {
  type Cli,
  collect,
  type Define,
  defaultTo,
  example,
  subcommand,
  tellIfMissing,
  threeParts,
  wholeNumber,
} from '../cli';

interface Flags {
  ifRevision?: number;
  preset?: boolean;
  from?: string;
  state?: string[];
  id?: string;
  name?: string;
  description?: string;
  kinds?: string;
  projects?: string;
}

type ChangeOf = (flags: Flags, ...operands: string[]) => SetChange;

function draw({ states, revision, stamp, change }: SetView, { colours, width }: Display): string[] {
  const lines = states.flatMap(({ id, name, description, kinds, projects }, index) => {
    const tags = [
      index === 0 && 'the default',
      kinds && `takes ${kinds.join(', ')}`,
      projects && `takes all of ${visible(projects.join(', '))}`,
    ]
      .filter(Boolean)
      .join('; ');
    const heading = `${colours.bold(colours.yellow(visible(name)))}  ${colours.cyan(id)}  ${colours.dim(tags)}`;
    return [heading.trimEnd(), ...prose(description, width, '  ')];
  });
  const none = ['No sub-states: all that needs you is in one column. To split it: substates set --preset'];
  const last = stamp
    ? [`Revision ${revision}: ${change ?? 'changed'} (by ${stamp.by} on ${stamp.host}, ${stamp.at}).`]
    : [];
  return [...(lines.length > 0 ? lines : none), ...last.map((line) => colours.dim(visible(line)))];
}

function replacement(cli: Cli, { preset, from, state }: Flags): SetChange {
  if ([preset, from, state].filter((given) => given !== undefined).length !== 1) {
    const hint = 'For example: substates set --preset';
    throw new NeedsError('usage', 'Give exactly one of --preset, --from and --state.', hint);
  }
  if (from !== undefined) return { action: 'set', states: cli.inputs().data(from) };
  const states = state?.map(threeParts).map(([id, name, description]) => ({ id, name, description }));
  return states ? { action: 'set', states } : { action: 'preset' };
}

function fieldsOf({ id, name, description, kinds, projects }: Flags): object {
  return {
    id,
    name,
    description,
    kinds: kinds?.split(/[\s,]+/).filter(Boolean),
    projects: projects?.split(',').filter((project) => project.trim()),
  };
}

function withFields(command: Command): Command {
  return command
    .option('--id <id>', 'a lower-case letter, then letters, digits or dashes')
    .option('--name <name>', "the column's heading, of at most 40 characters")
    .option('--description <text>', 'what belongs in it, as the classifier reads it; at most 300 characters')
    .option('--kinds <kinds>', 'the kinds of need that go here by rule, with commas between')
    .option('--projects <names>', 'the projects whose asks go here, with commas between');
}

export const defineSubstates: Define = (group, cli) => {
  /** A subcommand that saves the change which `changeOf` makes of its flags and operands. */
  const changing = (usage: string, summary: string, changeOf: ChangeOf, ...examples: string[]): Command => {
    const command = subcommand(group, usage, summary, ...examples);
    return command
      .option('--if-revision <n>', 'refuse unless the set is still at this revision', wholeNumber('--if-revision'))
      .action(() => {
        const flags = command.opts<Flags>();
        const change = changeOf(flags, ...command.args);
        cli.report(changeSet(cli.context(), change, flags.ifRevision), draw);
      });
  };
  const show = (): void => {
    cli.report(showSet(cli.context()), draw);
    tellIfMissing(cli);
  };
  subcommand(group, 'show', 'Show the set, and who last changed it', 'substates show').action(show);
  const samples = ['substates set --preset', "substates set --state 'review|Review|A diff or a plan to read'"];
  changing('set', 'Replace the set', (flags) => replacement(cli, flags), ...samples)
    .option('--preset', '"Needs a decision" and "Needs you to act"')
    .option('--from <file>', 'a list of sub-states as YAML or JSON; - reads standard input')
    .option('--state <id|name|description>', 'one sub-state; repeat it for each', collect);
  const add: ChangeOf = (flags, name) => ({ action: 'add', state: fieldsOf({ name, ...flags }) });
  const sample = "substates add Review --description 'A diff or a plan to read'";
  withFields(changing('add [name]', 'Add a sub-state at the end', add, sample));
  const edit: ChangeOf = (flags, id) => ({ action: 'edit', id, state: fieldsOf(flags) });
  withFields(changing('edit <id>', 'Change a sub-state', edit, 'substates edit act --kinds credential,quota'));
  changing('remove <id>', 'Remove a sub-state', (_, id) => ({ action: 'remove', id }), 'substates remove act');
  const order: ChangeOf = (_, ...ids) => ({ action: 'order', ids });
  changing(
    'order <id...>',
    'Put these first, in this order; the first is the default',
    order,
    'substates order act decision',
  );
  changing('clear', 'Go back to one column', () => ({ action: 'clear' }), 'substates clear');
  defaultTo(example(group, 'substates set --preset'), show);
};
