import { addRules, checkCommands, listRules, type RuleOptions, removeRule } from '../../../app/allow/rules';
import { showDialog } from '../../../app/dialogs/show';
import { linesWith } from '../../../app/io/input';
import { isToolRule, type RuleRow } from '../../../domain/allow/rule';
import { NeedsError } from '../../../domain/errors';
import { describeUnverified, unpairedSentence } from '../../../domain/proof';
import { shellWord } from '../../../domain/text/shell-words';
import { visible } from '../../../domain/text/visible';
import { whenOf } from '../../../domain/words/history';
import { timeLeft } from '../../../domain/words/needs';
import type { Display } from '../../terminal/layout';
import { headedTable, type TableColumn } from '../../terminal/table';
import { type Cli, type Define, defaultTo, example, jsonLine, subcommand } from '../cli';

type AddFlags = RuleOptions & { dialog?: string };

function ruleLines({ rules }: { rules: RuleRow[] }, { colours, now }: Display): string[] {
  if (rules.length === 0) return ["There are no rules. To make one: needs allow add 'npm test'"];
  const columns: TableColumn<RuleRow>[] = [
    { heading: 'RULE', text: ({ id }) => id, paint: colours.cyan },
    { heading: 'PROJECT', text: ({ project }) => visible(project) },
    { heading: 'ENDS IN', text: ({ until }) => timeLeft(until, now), paint: colours.dim },
    { heading: 'ANSWERED', text: ({ answered }) => String(answered), alignRight: true },
    { heading: 'ALLOWS', text: ({ words }) => visible(words) },
  ];
  return [
    ...headedTable(columns, rules, { colours, width: Number.POSITIVE_INFINITY }),
    ...rules.flatMap(({ id, unverified }) => (unverified ? visible(`${id}: ${describeUnverified(unverified)}`) : [])),
  ];
}

function add(cli: Cli, words: string[], { dialog, ...options }: AddFlags): void {
  const added = addRules(
    cli.context(),
    words,
    options,
    dialog === undefined ? undefined : showDialog(cli.context(), dialog),
  );
  const what = (rule: string): string => (isToolRule([rule]) ? 'every call of' : 'every command that starts with');
  cli.report(
    added,
    added.rules.map(
      ({ id, words, project, until }) =>
        `${id}: in ${project}, until ${whenOf({ at: until })}, allow ${what(words)} ${words}`,
    ),
  );
  cli.say(...added.notTrusted.map(unpairedSentence));
}

function check(cli: Cli, command: string | undefined, { jsonl, project }: { jsonl?: boolean; project?: string }): void {
  if (Boolean(jsonl) === (command !== undefined))
    throw new NeedsError('usage', 'Give a command, or --jsonl.', "One way is `needs allow check 'npm test'`.");
  const commands =
    command !== undefined ? [command] : linesWith('command', cli.inputs().text('-')).map((line) => line.command);
  const results = checkCommands(cli.context(), commands, project);
  if (jsonl) cli.print(results.map(jsonLine));
  for (const result of jsonl ? [] : results) {
    const { allowed, suggestions } = result;
    const mend =
      suggestions.length > 0
        ? `To allow it: needs allow add ${suggestions.map(shellWord).join(' ')}`
        : 'No rule is offered for it.';
    cli.report(result, [allowed ? 'The rules allow it.' : `It would come to you. ${mend}`]);
  }
}

export const defineAllow: Define = (group, cli) => {
  const list = (): void => cli.report(listRules(cli.context()), ruleLines);
  example(group, "needs allow add 'npm test' 'git commit'", 'needs allow list');
  subcommand(group, 'add', 'Allow what starts with these words, from now on', "needs allow add 'npm test' --for 8h")
    .argument('<words...>', "each is one rule: a command's first words, or an MCP tool's name")
    .option('--project <name>', 'the project that it is for (default: the present one)')
    .option('--dialog <id>', "in place of --project: that dialog's project")
    .option('--for <span>', 'how long it lasts (default: 30d)')
    .action((words: string[], options: AddFlags) => add(cli, words, options));
  subcommand(group, 'list', 'List each rule, its end and how often it has answered', 'needs allow list').action(list);
  subcommand(group, 'remove', 'End a rule', 'needs allow remove 3fa2')
    .argument('<id>', "the rule's id, or a unique prefix or suffix of it")
    .action((id: string) => {
      const rule = removeRule(cli.context(), id);
      cli.report(rule, [`${rule.id} is removed: ${rule.words}, in ${rule.project}`]);
      if (cli.context().config.peers.length > 0)
        cli.say('Another host goes on using it until this has been synced there.');
    });
  subcommand(group, 'check', 'Say whether the rules cover a command', "needs allow check 'npm test | tail -20'")
    .argument('[command]', 'a shell command. It is not run')
    .option('--jsonl', 'read one {"command"} a line, and print {"allowed", "suggestions"} for each')
    .option('--project <name>', "try this project's rules (default: the present one's)")
    .action((command: string | undefined, flags: { jsonl?: boolean; project?: string }) => check(cli, command, flags));
  defaultTo(group, list);
};
