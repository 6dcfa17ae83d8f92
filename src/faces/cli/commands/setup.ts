import { type Diagnosis, diagnose, diagnoseWithTestNotice } from '../../../app/doctor/doctor';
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
import { type Settings, settingsInForce } from '../../../app/startup/open-context';
import { type Checked, checkStore } from '../../../app/upkeep/check';
import { NeedsError, Refused } from '../../../domain/errors';
import { plural } from '../../../domain/text/words';
import type { Display } from '../../terminal/layout';
import { headedTable, type TableColumn } from '../../terminal/table';
import { visible, visibleLines, wrap } from '../../terminal/text';
import { errorLines } from '../../words/errors';
import { assertTerminal, type Cli, type Define, EXIT, example, prompt } from '../cli';

// The commands that inspect an installation: `doctor`, `config` and `check`.

const STATUS_WIDTH = 9;

function summaryOf({ checks }: Diagnosis): string {
  const count = (wanted: string): number => checks.filter(({ status }) => status === wanted).length;
  const warnings = count('warning') > 0 ? `; ${plural(count('warning'), 'warning')}` : '';
  return `${count('broken') > 0 ? `${plural(count('broken'), 'thing')} to mend` : 'Nothing is broken'}${warnings}.`;
}

export function drawDiagnosis(diagnosis: Diagnosis, { colours, width }: Display): string[] {
  const paints = { ok: colours.green, skipped: colours.dim, warning: colours.yellow, broken: colours.red };
  const nameWidth = Math.max(...diagnosis.checks.map(({ name }) => name.length)) + 2;
  const indent = ' '.repeat(STATUS_WIDTH + nameWidth);
  const lines = diagnosis.checks.flatMap(({ name, status, message, mend }) => {
    const texts = [message, ...(mend ? [status === 'skipped' ? mend : `Mend: ${mend}`] : [])];
    const [first = '', ...rest] = texts.flatMap((text) => wrap(visible(text), Math.max(30, width - indent.length)));
    return [
      paints[status](status.padEnd(STATUS_WIDTH)) + name.padEnd(nameWidth) + first,
      ...rest.map((line) => indent + line),
    ];
  });
  return [...lines, '', summaryOf(diagnosis)];
}

export const defineDoctor: Define = (command, cli) => {
  example(command, 'needs doctor', 'needs doctor --notify')
    .option('--notify', 'also send a test notice through each notifier')
    .action(async ({ notify }: { notify?: boolean }) => {
      const diagnosis = await (notify ? diagnoseWithTestNotice : diagnose)(cli.contextOptions());
      if (!diagnosis.ok) process.exitCode = EXIT.fault;
      cli.report(diagnosis, drawDiagnosis);
    });
};

type Row = [name: string, setting: Settings['settings'][string]];

function settingLines({ file, fileExists, caller, agentBecause, settings }: Settings, { colours }: Display): string[] {
  const columns: TableColumn<Row>[] = [
    { heading: 'SETTING', text: ([name]) => name, paint: colours.cyan },
    { heading: 'FROM', text: ([, { source }]) => source, paint: colours.dim },
    { heading: 'VALUE', text: ([, { value }]) => visible(typeof value === 'string' ? value : JSON.stringify(value)) },
  ];
  const lines = headedTable(columns, Object.entries(settings), { colours, width: Number.POSITIVE_INFINITY });
  const who =
    caller.role === 'person' ? 'the person' : `an agent, session ${caller.sessionId || 'unknown'}, as ${agentBecause}`;
  const head = [`Config: ${file}${fileExists ? '' : ' (not there, so the defaults hold)'}`, `Caller: ${who}`];
  return [...head.map(visible), '', ...lines];
}

export const defineConfig: Define = (command, cli) => {
  example(command, 'needs config').action(() => cli.report(settingsInForce(cli.contextOptions()), settingLines));
};

function defectLines({ checked, defects }: Checked, { colours }: Display): string[] {
  const lines = defects.flatMap(({ file, field, message, rule, mend }) => [
    `${colours.bold(visible(file))}: ${visible(`${field ? `${field}: ` : ''}${message}`)} ${colours.dim(`[${rule}]`)}`,
    colours.dim(`  Mend: ${visible(mend)}`),
  ]);
  const found = defects.length === 0 ? 'No defects' : plural(defects.length, 'defect');
  return [...lines, `${found} in the ${checked} records checked.`];
}

export const defineCheck: Define = (command, cli) => {
  example(command, 'needs check').action(() => {
    const result = checkStore(cli.context());
    if (result.defects.length > 0) process.exitCode = EXIT.fault;
    cli.report(result, defectLines);
  });
};

// `needs setup`, for one target or for all that this machine has, and `needs skill`.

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

type Choices = SetupOptions & { yes?: boolean };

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
  if (steps.some(({ error }) => error) || doctor?.ok === false) process.exitCode = EXIT.fault;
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
    .action((target: string | undefined, options: Choices) => {
      if (target === undefined && options.key !== undefined) throw keyIsForTmux();
      if (target === undefined) return runEverything(cli, options);
      const report = setUp(cli.contextOptions(), target, options);
      if (report.fragments.length === 0) return cli.report(report, reportLines);
      // Printed entries may be piped into their file, so the notes go to stderr.
      cli.report(report, () => fragmentLines(report.fragments));
      cli.say(...report.notes);
    });
};

export const defineSkill: Define = (command, cli) => {
  example(command, 'needs skill > SKILL.md').action(() => cli.report({ skill: SKILL }, () => [SKILL.trimEnd()]));
};
