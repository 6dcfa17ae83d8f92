// The commands that set an installation up, inspect it and try it out.

import { type Demo, runDemo } from '../../../app/demo/demo';
import { type Diagnosis, diagnose, diagnoseWithTestNotice } from '../../../app/doctor/doctor';
import {
  assertFlagsSuit,
  NOT_ON_PATH,
  SEE_EVENTS,
  type SetupReport,
  type Step,
  setUp,
  setUpEverything,
  TARGET_NAMES,
} from '../../../app/setup/setup';
import { SKILL } from '../../../app/setup/skill';
import type { Fragment, SetupOptions } from '../../../app/setup/target';
import { LOAD_IT } from '../../../app/setup/tmux';
import { type Settings, settingsInForce } from '../../../app/startup/open-context';
import { type Checked, checkStore } from '../../../app/upkeep/check';
import { errorLines, NeedsError, Refused } from '../../../domain/errors';
import { describeOutcome } from '../../../domain/rulings/wording';
import { shellWord } from '../../../domain/text/shell-words';
import { visible, visibleLines } from '../../../domain/text/visible';
import { plural } from '../../../domain/text/words';
import { shortDialogId } from '../../../domain/words/dialogs';
import { dialogLines, stateLines } from '../../terminal/dialog-lines';
import { type Display, prose, sections } from '../../terminal/layout';
import { needLines, needTable } from '../../terminal/need-lines';
import { headedTable, type TableColumn } from '../../terminal/table';
import { wrap } from '../../terminal/text';
import { agrees, assertTerminal, type Cli, type Define, EXIT, example, wholeNumber } from '../cli';

const STATUS_WIDTH = 9;

function summaryOf({ checks }: Diagnosis): string {
  const count = (wanted: string): number => checks.filter(({ status }) => status === wanted).length;
  const warnings = count('warning') > 0 ? `; ${plural(count('warning'), 'warning')}` : '';
  return `${count('broken') > 0 ? `${plural(count('broken'), 'thing')} to mend` : 'Nothing is broken'}${warnings}.`;
}

function checkLines(checks: Diagnosis['checks'], { colours, width }: Display): string[] {
  const paints = { ok: colours.green, skipped: colours.dim, warning: colours.yellow, broken: colours.red };
  const nameWidth = Math.max(0, ...checks.map(({ name }) => name.length)) + 2;
  const indent = ' '.repeat(STATUS_WIDTH + nameWidth);
  return checks.flatMap(({ name, status, message, mend }) => {
    const texts = [message, ...(mend ? [status === 'skipped' ? mend : `Mend: ${mend}`] : [])];
    const [first = '', ...rest] = texts.flatMap((text) => wrap(visible(text), Math.max(30, width - indent.length)));
    return [
      paints[status](status.padEnd(STATUS_WIDTH)) + name.padEnd(nameWidth) + first,
      ...rest.map((line) => indent + line),
    ];
  });
}

export const defineDoctor: Define = (command, cli) => {
  example(command, 'needs doctor', 'needs doctor --notify')
    .option('--notify', 'also send a test notice through each notifier')
    .action(async ({ notify }: { notify?: boolean }) => {
      const diagnosis = await (notify ? diagnoseWithTestNotice : diagnose)(cli.contextOptions());
      if (!diagnosis.ok) process.exitCode = EXIT.fault;
      cli.report(diagnosis, ({ checks }, display) => [...checkLines(checks, display), '', summaryOf(diagnosis)]);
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

const PHONE_NOTE = 'For notices and answers on your phone, run `needs setup phone`.';
const DONE = { created: 'Created', updated: 'Updated', removed: 'Removed', unchanged: 'Unchanged:' };
const PLANNED = { created: 'Would create', updated: 'Would update', removed: 'Would remove', unchanged: 'Unchanged:' };

function changeLines({ changes, dryRun }: SetupReport): string[] {
  return changes.flatMap(({ file, action, backup }) => [
    `${(dryRun ? PLANNED : DONE)[action]} ${file}`,
    ...(backup ? [`  Backup: ${backup}`] : []),
  ]);
}

type Choices = SetupOptions & { yes?: boolean };

function stepLines(step: Step): string[] {
  const { target, fragments, error } = step;
  const planned = fragments.map(({ file }) => `Would write to ${file}`);
  const failure = error ? errorLines(error) : [];
  const lines = [...planned, ...changeLines(step), ...failure];
  return [`${target}:`, ...(lines.length > 0 ? lines : ['Nothing to do.']).map((line) => `  ${line}`)];
}

function stepsLines({ steps }: { steps: Step[] }): string[] {
  return steps.flatMap(stepLines).map(visible);
}

/** Each note once, unless a check says the same, and last the person's next step. */
function noteLines(steps: Step[], checks: Diagnosis['checks']): string[] {
  const isSaid = (note: string): boolean =>
    (note === NOT_ON_PATH && checks.some(({ name }) => name === 'path')) ||
    (note.startsWith(LOAD_IT) && checks.some(({ mend }) => mend?.includes('tmux source-file')));
  const notes = [...new Set(steps.flatMap((step) => step.notes))].filter((note) => !isSaid(note));
  notes.sort((a, b) => Number(a === SEE_EVENTS) - Number(b === SEE_EVENTS));
  return notes.map(visible);
}

async function confirm(cli: Cli, steps: Step[]): Promise<void> {
  cli.say(...stepsLines({ steps }), '', '`needs setup TARGET --print` shows the entries themselves.');
  assertTerminal('Nothing was changed. Add --yes to go ahead.');
  if (!(await agrees('Go ahead')))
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
  // A `tick` that was scheduled a moment ago has not had its turn.
  const isScheduled = steps.some(({ target, error }) => !error && (target === 'service' || target === 'cron'));
  const toMend = (doctor?.checks ?? []).filter(
    ({ name, status }) => status === 'broken' || (status === 'warning' && !(name === 'tick' && isScheduled)),
  );
  const lacksPhone = !remove && !cli.context().config.notify.ntfy.url;
  const notes = [...(lacksPhone && yes ? [PHONE_NOTE] : []), ...noteLines(steps, toMend)];
  cli.report({ steps, doctor }, (_, display) => sections(stepsLines({ steps }), checkLines(toMend, display), notes));
  if (!lacksPhone || yes || cli.json) return;
  if (await agrees('\nGet notices on your phone, and answer from there')) await runPhone(cli, {});
  else cli.say(PHONE_NOTE);
}

async function runPhone(cli: Cli, choices: Choices): Promise<void> {
  const { setUpWithPhone } = require('./setup-phone') as typeof import('./setup-phone');
  await setUpWithPhone(cli, choices, changeLines);
}

/** A single fragment has no heading, so that it can be piped into its file. */
function fragmentLines(fragments: Fragment[]): string[] {
  return fragments.flatMap(({ file, text }, index) => [
    ...(index > 0 ? [''] : []),
    ...(fragments.length > 1 ? [visible(`# ${file}`)] : []),
    ...visibleLines(text.trimEnd()),
  ]);
}

export const defineSetup: Define = (command, cli) => {
  example(command, 'needs setup', 'needs setup phone', 'needs setup cron --print', 'needs setup tmux --remove')
    .argument('[target]', `${TARGET_NAMES.join(', ')}; without one, all that this machine has, apart from phone`)
    .option('--yes', 'go ahead without asking')
    .option('--print', 'show what would be added, and write nothing')
    .option('--remove', 'take our entries out again')
    .option('--key <key>', 'for tmux: the key, after the prefix, that opens the inbox (default: N, if it is free)')
    .option('--host <address>', 'for phone: the address to serve the page on (default: it offers a private one)')
    .option('--port <port>', 'for phone: the port (default: 7466)', wholeNumber('--port'))
    .option('--ntfy <server>', 'for phone: the ntfy server (default: https://ntfy.sh)')
    .action((target: string | undefined, options: Choices) => {
      if (target === undefined) {
        assertFlagsSuit(target, options);
        return runEverything(cli, options);
      }
      if (target === 'phone' && !options.remove && !options.print) return runPhone(cli, options);
      const report = setUp(cli.contextOptions(), target, options);
      const notes = report.notes.length > 0 ? ['', ...report.notes] : [];
      if (report.fragments.length === 0) return cli.report(report, [...changeLines(report), ...notes]);
      // Printed entries may be piped into their file, so the notes go to stderr.
      cli.report(report, () => fragmentLines(report.fragments));
      cli.say(...report.notes);
    });
};

export const defineSkill: Define = (command, cli) => {
  example(command, 'needs skill > SKILL.md').action(() => cli.report({ skill: SKILL }, () => [SKILL.trimEnd()]));
};

function drawDemo(demo: Demo, outer: Display): string[] {
  const { colours } = outer;
  const display = { ...outer, width: outer.width - 3 };
  let number = 0;
  const step = (title: string, command: string, lines: string[]): string[] => [
    colours.bold(`${++number}. ${title}`),
    ...[colours.dim(`$ needs ${command}`), ...lines].map((line) => line && `   ${line}`),
  ];
  const say = (text: string): string[] => prose(text, display.width);
  const id = demo.asked.id.slice(-4);
  const { shown, answered } = demo.dialog;
  const dialogId = shortDialogId(shown.id);
  return sections(
    step("An agent stops at its client's permission dialog.", `show ${dialogId}`, dialogLines(shown, display)),
    step(
      'The person allows it, with no key typed into its pane.',
      `answer ${dialogId} allow`,
      stateLines(answered, display),
    ),
    step('A lazy ask is refused, with every mend at once.', 'add --kind edit …', errorLines(demo.refusal).flatMap(say)),
    step('The agent asks again with evidence, and the person reads it.', `show ${id}`, needLines(demo.asked, display)),
    step('The person rules, and the waiting agent wakes.', `rule ${id} y`, say(describeOutcome(demo.ruled))),
    step(
      'The agent applies the diff that was approved.',
      `apply ${id}`,
      demo.applied.flatMap((path) => say(`Changed ${path}`)),
    ),
    step('A safe, optional ask passes its deadline.', 'defaults', say(describeOutcome(demo.defaulted))),
    step('These are left for you.', 'list', needTable(demo.open, display)),
    [
      colours.bold('Explore the scratch store, and delete it when you are done:'),
      `   export NEEDS_DIR=${visible(shellWord(demo.dir))}`,
      '   needs list --all',
      `   needs show ${demo.open[0]?.id.slice(-4)}`,
      '   unset NEEDS_DIR',
    ],
  );
}

export const defineDemo: Define = (command, cli) => {
  example(command, 'needs demo').action(async () => {
    const demo = await runDemo(cli.contextOptions());
    const { refusal, ...rest } = demo;
    cli.report({ ...rest, refused: refusal.problems }, (_, display) => drawDemo(demo, display));
  });
};
