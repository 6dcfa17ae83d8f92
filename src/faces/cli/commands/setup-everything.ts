import { diagnose } from '../../../app/doctor/doctor';
import { type Step, setUpEverything } from '../../../app/setup/everything';
import { NeedsError, Refused } from '../../../domain/errors';
import { visible } from '../../terminal/text';
import { errorLines } from '../../words/errors';
import type { Cli } from '../cli';
import { EXIT } from '../exit';
import { assertTerminal, prompt } from '../prompt';
import { drawDiagnosis } from './doctor';
import { changeLines } from './setup-lines';

export interface Choices {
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

function draw({ steps }: { steps: Step[] }): string[] {
  const notes = new Set(steps.flatMap(({ notes, dryRun }) => (dryRun ? [] : notes)));
  return [...steps.flatMap(stepLines), ...(notes.size > 0 ? ['', ...[...notes].map(visible)] : [])];
}

async function confirm(cli: Cli, steps: Step[]): Promise<void> {
  cli.say(...draw({ steps }), '', '`needs setup TARGET --print` shows the entries themselves.');
  assertTerminal('Nothing was changed. Add --yes to go ahead.');
  if (!/^y(es)?$/i.test(await prompt('Go ahead (y/N)? ')))
    throw new Refused('Nothing was changed.', '`needs setup TARGET` does one part alone.');
}

export async function runEverything(cli: Cli, { print, remove, yes }: Choices): Promise<void> {
  const options = cli.contextOptions();
  const plan = setUpEverything(options, { print: true, remove });
  if (plan.length === 0)
    throw new NeedsError('not-found', 'No client, service manager, cron or tmux was found.', 'Install a client first.');
  if (print) return cli.report({ steps: plan }, draw);
  if (!yes) await confirm(cli, plan);
  const steps = setUpEverything(options, { remove });
  const doctor = remove ? undefined : diagnose(options);
  if (steps.some(({ error }) => error) || doctor?.ok === false) cli.exitCode = EXIT.fault;
  cli.report({ steps, doctor }, (_, display) => [
    ...draw({ steps }),
    ...(doctor ? ['', ...drawDiagnosis(doctor, display)] : []),
  ]);
}
