import { type Diagnosis, diagnose, diagnoseWithTestNotice } from '../../../app/doctor/doctor';
import { plural } from '../../../domain/text/words';
import type { Display } from '../../terminal/colours';
import { visible, wrap } from '../../terminal/text';
import { type Define, example } from '../define';
import { EXIT } from '../exit';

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

export const define: Define = (command, cli) => {
  example(command, 'needs doctor', 'needs doctor --notify')
    .option('--notify', 'also send a test notice through each notifier')
    .action(async ({ notify }: { notify?: boolean }) => {
      const diagnosis = await (notify ? diagnoseWithTestNotice : diagnose)(cli.contextOptions());
      if (!diagnosis.ok) cli.exitCode = EXIT.fault;
      cli.report(diagnosis, drawDiagnosis);
    });
};
