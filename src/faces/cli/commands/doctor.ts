// The commands that inspect an installation: `doctor`, `config` and `check`.
import { type Diagnosis, diagnose, diagnoseWithTestNotice } from '../../../app/doctor/doctor';
import { type Settings, settingsInForce } from '../../../app/startup/settings';
import { type Checked, checkStore } from '../../../app/upkeep/check';
import { plural } from '../../../domain/text/words';
import type { Display } from '../../terminal/layout';
import { headedTable, type TableColumn } from '../../terminal/table';
import { visible, wrap } from '../../terminal/text';
import { EXIT } from '../cli';
import { type Define, example } from '../define';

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
      if (!diagnosis.ok) cli.exitCode = EXIT.fault;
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
    if (result.defects.length > 0) cli.exitCode = EXIT.fault;
    cli.report(result, defectLines);
  });
};
