import { type Command, Option } from 'commander';
import type { Context } from '../../../app/context/context';
import { addNeed } from '../../../app/needs/add';
import type { AddOptions } from '../../../app/needs/draft-need';
import { isMapping } from '../../../domain/shape/values';
import { type Added, derivedLines } from '../../../domain/words/needs';
import { type Cli, collect, type Define, example, mainOf, threeParts, timeoutOf } from '../cli';

/** Those that are not listed go into the ask unchecked. */
export interface AskFlags extends Record<string, unknown> {
  from?: string;
  tz?: string;
  option?: string[];
  diff?: string[];
  dryRun?: boolean;
  wait?: boolean;
  timeout?: number;
}

/** The file's ask, with each flag that was given laid over it. */
function askOf(fromFile: unknown, flags: AskFlags): unknown {
  if (!isMapping(fromFile)) return fromFile;
  const { kind, level, title, why, decideBy, applyOn, reversible, impact, note, key, attach } = flags;
  const alike = { kind, level, title, why, decideBy, applyOn, reversible, impact, key, attach };
  const options = flags.option?.map(threeParts).map(([key, label, consequence]) => ({ key, label, consequence }));
  const evidence = note === undefined ? undefined : { ...(isMapping(fromFile.evidence) && fromFile.evidence), note };
  const renamed = { options, evidence, recommendation: flags.recommend, default: flags.default, links: flags.link };
  const given = Object.entries({ ...alike, ...renamed });
  return { ...fromFile, ...Object.fromEntries(given.filter(([, value]) => value !== undefined)) };
}

type Submit = (context: Context, ask: unknown, options: AddOptions) => Added;

export async function submitAsk(cli: Cli, flags: AskFlags, submit: Submit): Promise<void> {
  const context = cli.context();
  const inputs = cli.inputs();
  const ask = askOf(flags.from === undefined ? {} : inputs.data(flags.from), flags);
  const diffs = flags.diff?.map((path) => inputs.diff(path));
  const diff = diffs?.reduce((all, text) => (all.endsWith('\n') ? all + text : `${all}\n${text}`));
  const added = submit(context, ask, { diff, tz: flags.tz, dryRun: flags.dryRun });
  const { view } = added;
  cli.say(...derivedLines(added, context.now()));
  if (flags.dryRun) {
    cli.say('The ask passes every rule. Dry run: nothing was written.');
    cli.report({ ...view, dryRun: true });
  } else if (flags.wait) {
    // Under --json there is one object, the outcome; the id must still be told, in case the wait is cut short.
    cli.filedId = view.id;
    if (!cli.json) cli.print([view.id]);
    cli.say(`Waiting for a ruling on ${view.id}.`);
    const { waitAndReport } = require('./wait') as typeof import('./wait');
    await waitAndReport(cli, view, { timeoutMs: flags.timeout });
  } else {
    cli.report(view, [view.id]);
  }
}

/** `--reversible` and `--impact` are derived. They are declared so that a refusal says so, beside any other problem. */
export function withAskFlags(command: Command): Command {
  return command
    .option('--kind <kind>', 'edit, schema, choice, spend, irreversible, credential, quota or constraint')
    .option('--title <text>', 'the question, in one line of at most 80 characters')
    .option('--why <text>', 'why it matters, in 1 to 3 sentences')
    .option('--option <key|label|consequence>', 'a way to answer; give at least two', collect)
    .option('--recommend <key>', 'the option that you would take')
    .option('--diff <file>', 'a unified diff of a change that is not yet made; - reads standard input', collect)
    .option('--apply-on <key>', 'the option that the diff belongs to (default: the recommendation)')
    .option('--note <text>', 'what was tried, the amount, the blast radius or the step to take')
    .option('--attach <file>', 'a PNG, JPEG or WebP picture; 4 at most, of 2 MiB each', collect)
    .option('--link <url>', 'an http or https address that the person can open', collect)
    .option('--key <name>', 'your name for the ask: adding under it again, on this host, amends it while it is open')
    .option('--level <level>', 'blocking or optional (default: optional with a default or a deadline)')
    .option('--default <key>', 'the option to go on with if nobody rules by the deadline')
    .option('--decide-by <when>', "90m, 2h, 1d, an ISO time, '2027-01-05 09:00' or 'tomorrow 09:00'")
    .option('--tz <zone>', 'the zone of a wall-clock deadline, such as Asia/Tokyo (default: local)')
    .option('--from <file>', "the ask as YAML or JSON, in the record's field names; - reads standard input")
    .option('--dry-run', 'check the ask, and write nothing')
    .option('--wait', 'then wait for the outcome, as `needs wait` does')
    .addOption(
      new Option('--timeout <duration>', 'stop waiting after this long').argParser(timeoutOf).implies({ wait: true }),
    )
    .addOption(new Option('--reversible [value]').hideHelp())
    .addOption(new Option('--impact [value]').hideHelp());
}

export const defineAdd: Define = (command, cli) => {
  example(
    command,
    "needs add --kind choice --title 'Keep sessions in Redis or Postgres?' --why 'Logins must outlast a deploy.' \\",
    "  --option 'r|Redis|One more service to run' --option 'p|Postgres|About 2 ms more for each request' \\",
    "  --recommend p --note 'Tried both in staging; each holds 500 logins a second.'",
  );
  withAskFlags(command).action((flags: AskFlags) => submitAsk(cli, flags, addNeed));
};

export const main = mainOf('add', defineAdd);
