import type { Pop } from '../../../../schemas/board';
import type { Stamped } from '../../../../schemas/stamp';
import { type Conflict, type ConflictReport, readableForm, reportConflicts } from '../../../app/sync/conflicts';
import { plural } from '../../../domain/text/words';
import type { Colours, Display } from '../../terminal/colours';
import { sections } from '../../terminal/layout';
import { visible } from '../../terminal/text';
import { type Define, example } from '../define';
import { disputeLine, tellGaps } from '../tell';

const CONTEXT_LINES = 2;
const MOST_EDITS = 2000;

function writerOf({ stamp }: Stamped): string {
  return stamp ? visible(`${stamp.by} on ${stamp.host} at ${stamp.at}`) : 'no stamp';
}

function differences(loser: string, winner: string, { colours }: Display): string[] {
  const { structuredPatch } = require('diff') as typeof import('diff');
  const patch = structuredPatch('', '', loser, winner, '', '', { context: CONTEXT_LINES, maxEditLength: MOST_EDITS });
  if (!patch) return ['  They differ too much to show here; open the two files.'];
  const paints: Record<string, Colours['red']> = { '-': colours.red, '+': colours.green };
  const paint = (line: string): string => paints[line.charAt(0)]?.(line) ?? line;
  return patch.hunks.flatMap(({ lines }) => lines.map((line) => `  ${paint(visible(line))}`));
}

function doublePopLines(pops: [Pop, Pop]): string[] {
  const [{ entry, key }] = pops;
  const takers = pops.map(
    ({ host, sessionId, stamp }) => `  - ${sessionId ? `session ${sessionId}` : 'a caller'} on ${host} at ${stamp?.at}`,
  );
  return [`  The entry "${entry}" of the line "${key}" was popped twice, by:`, ...takers].map(visible);
}

function draw({ record, file, loser, winner, problem }: Conflict, display: Display): string[] {
  const { colours } = display;
  const heading = `${colours.bold(visible(record))}  ${colours.dim(`kept as ${visible(file)}`)}`;
  if (!loser) return [heading, `  Set aside as unreadable: ${visible(problem ?? '')}`];
  if (record.startsWith('pops/')) return [heading, ...doublePopLines([loser, winner ?? loser] as [Pop, Pop])];
  return [
    heading,
    colours.red(`  - lost: ${writerOf(loser)}`),
    colours.green(`  + stands: ${winner ? writerOf(winner) : 'nothing, as the record is gone'}`),
    ...differences(readableForm(loser), winner ? readableForm(winner) : '', display),
  ];
}

function summaryOf({ conflicts, cleared, unfolded, disputed, storeMissing }: ConflictReport): string[] {
  if (conflicts.length + unfolded.length + disputed.length === 0) return storeMissing ? [] : ['No conflicts.'];
  return [
    ...(conflicts.length > 0 ? [`${cleared ? 'Cleared ' : ''}${plural(conflicts.length, 'conflict')}.`] : []),
    ...unfolded.map((file) => `${visible(file)} has a rival in a conflict copy. Run \`needs sync\` to see it here.`),
    ...disputed.map(disputeLine),
  ];
}

export const define: Define = (command, cli) => {
  example(command, 'needs conflicts', 'needs conflicts --clear')
    .option('--clear', 'show them one last time, and remove them')
    .action(({ clear = false }: { clear?: boolean }) => {
      const context = cli.context();
      const report = reportConflicts(context, { clear });
      cli.report(report, (_, display) =>
        sections(...report.conflicts.map((each) => draw(each, display)), summaryOf(report)),
      );
      tellGaps(cli, context, { storeMissing: report.storeMissing });
    });
};
