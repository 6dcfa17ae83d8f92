// `needs setup`, for one target or for all that this machine has, and `needs skill`.
import { diagnose } from '../../../app/doctor/doctor';
import {
  keyIsForTmux,
  type SetupReport,
  type Step,
  setUp,
  setUpEverything,
  TARGET_NAMES,
} from '../../../app/setup/setup';
import { SKILL } from '../../../app/setup/skill';
import type { Fragment, SetupOptions } from '../../../app/setup/target';
import { NeedsError, Refused } from '../../../domain/errors';
import { visible, visibleLines } from '../../terminal/text';
import { errorLines } from '../../words/errors';
import { assertTerminal, type Cli, EXIT, prompt } from '../cli';
import { type Define, example } from '../define';
import { drawDiagnosis } from './doctor';

const DONE = { created: 'Created', updated: 'Updated', removed: 'Removed', unchanged: 'Unchanged:' };
const PLANNED = { created: 'Would create', updated: 'Would update', removed: 'Would remove', unchanged: 'Unchanged:' };

function changeLines({ changes, dryRun }: SetupReport): string[] {
  return changes
    .flatMap(({ file, action, backup }) => [
      `${(dryRun ? PLANNED : DONE)[action]} ${file}`,
      ...(backup ? [`  Backup: ${backup}`] : []),
    ])
    .map(visible);
}

interface Choices {
  print?: boolean;
  remove?: boolean;
  yes?: boolean;
}

function stepLines(step: Step): string[] {
  const { target, fragments, error } = step;
  const planned = fragments.map(({ file }) => visible(`Would write to ${file}`));
  const failure = error ? errorLines(error).map(visible) : [];
  const lines = [...planned, ...changeLines(step), ...failure];
  return [`${target}:`, ...(lines.length > 0 ? lines : ['Nothing to do.']).map((line) => `  ${line}`)];
}

function stepsLines({ steps }: { steps: Step[] }): string[] {
  const notes = new Set(steps.flatMap(({ notes, dryRun }) => (dryRun ? [] : notes)));
  return [...steps.flatMap(stepLines), ...(notes.size > 0 ? ['', ...[...notes].map(visible)] : [])];
}

async function confirm(cli: Cli, steps: Step[]): Promise<void> {
  cli.say(...stepsLines({ steps }), '', '`needs setup TARGET --print` shows the entries themselves.');
  assertTerminal('Nothing was changed. Add --yes to go ahead.');
  if (!/^y(es)?$/i.test(await prompt('Go ahead (y/N)? ')))
    throw new Refused('Nothing was changed.', '`needs setup TARGET` does one part alone.');
}

async function runEverything(cli: Cli, { print, remove, yes }: Choices): Promise<void> {
  const options = cli.contextOptions();
  const plan = setUpEverything(options, { print: true, remove });
  if (plan.length === 0)
    throw new NeedsError('not-found', 'No client, service manager, cron or tmux was found.', 'Install a client first.');
  if (print) return cli.report({ steps: plan }, stepsLines);
  if (!yes) await confirm(cli, plan);
  const steps = setUpEverything(options, { remove });
  const doctor = remove ? undefined : diagnose(options);
  if (steps.some(({ error }) => error) || doctor?.ok === false) cli.exitCode = EXIT.fault;
  cli.report({ steps, doctor }, (_, display) => [
    ...stepsLines({ steps }),
    ...(doctor ? ['', ...drawDiagnosis(doctor, display)] : []),
  ]);
}

/** A single fragment has no heading, so that it can be piped into its file. */
function fragmentLines(fragments: Fragment[]): string[] {
  return fragments.flatMap(({ file, text }, index) => [
    ...(index > 0 ? [''] : []),
    ...(fragments.length > 1 ? [visible(`# ${file}`)] : []),
    ...visibleLines(text.trimEnd()),
  ]);
}

function reportLines(report: SetupReport): string[] {
  return [...changeLines(report), ...(report.notes.length > 0 ? ['', ...report.notes.map(visible)] : [])];
}

export const defineSetup: Define = (command, cli) => {
  example(command, 'needs setup', 'needs setup claude', 'needs setup cron --print', 'needs setup tmux --remove')
    .argument('[target]', `${TARGET_NAMES.join(', ')}; without one, all that this machine has`)
    .option('--yes', 'with no target: go ahead without asking')
    .option('--print', 'show what would be added, and write nothing')
    .option('--remove', 'take our entries out again')
    .option('--key <key>', 'for tmux: the key, after the prefix, that opens the inbox (default: N, if it is free)')
    .action((target: string | undefined, options: SetupOptions & Choices) => {
      if (target === undefined && options.key !== undefined) throw keyIsForTmux();
      if (target === undefined) return runEverything(cli, options);
      const report = setUp(cli.contextOptions(), target, options);
      if (report.fragments.length === 0) return cli.report(report, reportLines);
      // Printed entries may be piped into their file, so the notes go to stderr.
      cli.report(report, () => fragmentLines(report.fragments));
      for (const note of report.notes) cli.say(note);
    });
};

export const defineSkill: Define = (command, cli) => {
  example(command, 'needs skill > SKILL.md').action(() => cli.report({ skill: SKILL }, () => [SKILL.trimEnd()]));
};
