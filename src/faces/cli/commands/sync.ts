// `needs sync`, and `needs conflicts` for the versions that lost in one.
import type { Pop } from '../../../../schemas/board';
import type { Stamped } from '../../../../schemas/stamp';
import { type Conflict, type ConflictReport, readableForm, reportConflicts } from '../../../app/sync/conflicts';
import { type PeerReport, type SyncReport, syncStore } from '../../../app/sync/sync';
import { savedTarget } from '../../../app/sync/typed-target';
import { errorJson, NeedsError } from '../../../domain/errors';
import { visible } from '../../../domain/text/visible';
import { plural } from '../../../domain/text/words';
import { type Colours, type Display, sections } from '../../terminal/layout';
import { type Define, EXIT, example, tellGaps } from '../cli';

const MOST_LISTED = 20;

function listed(label: string, files: string[]): string[] {
  const more = files.length > MOST_LISTED ? [`  ${label} ${files.length - MOST_LISTED} more`] : [];
  return [...files.slice(0, MOST_LISTED).map((file) => `  ${label} ${file}`), ...more];
}

function peerLines({ dir, received, sent, error }: PeerReport, dryRun: boolean): string[] {
  if (received.length + sent.length === 0) return error ? [] : [`${dir}: nothing to do.`];
  const [inward, outward] = dryRun ? ['to receive', 'to send'] : ['received', 'sent'];
  return [
    `${dir}: ${received.length} ${inward}, ${sent.length} ${outward}.`,
    ...listed('<-', received),
    ...listed('->', sent),
  ];
}

function syncLines(report: SyncReport): string[] {
  const lines = [
    ...report.peers.flatMap((peer) => peerLines(peer, report.dryRun)),
    ...report.folded.map((file) => `Folded in the copy ${file}`),
    ...report.renamed.map(({ from, to }) => `Two needs drew the id of ${from}; the later one is ${to}`),
    ...report.setAside.map((file) => `Set aside the unreadable ${file}, for a readable version`),
    ...report.conflicts.map(
      (file) =>
        `Conflict in ${file}: ${file.startsWith('pops/') ? 'two hosts took one entry of the board, and `needs conflicts` says which' : 'the newest wins, and `needs conflicts` shows the loser'}`,
    ),
    ...report.disputed.map(disputeLine),
  ];
  if (lines.length === 0 && report.peers.length === 0)
    lines.push('No peers are configured, and there are no conflict copies.');
  return report.dryRun ? [...lines, 'Dry run: nothing was written.'] : lines;
}

function disputeLine(id: string): string {
  return `${id} has opposite rulings from two hosts, and is open again. \`needs show ${id}\` shows both.`;
}

function failureOf({ peers }: SyncReport): NeedsError | undefined {
  const problems = peers.flatMap(({ dir, error }) =>
    error ? [{ rule: 'sync', field: dir, message: error.message, mend: error.hint }] : [],
  );
  const message = `${problems.length} of ${plural(peers.length, 'peer')} could not be synced.`;
  return problems.length > 0 ? new NeedsError('fault', message, 'Mend each, and sync again.', problems) : undefined;
}

export const defineSync: Define = (command, cli) => {
  example(command, 'needs sync gpu1', 'needs sync /mnt/laptop/needs', 'needs sync --dry-run')
    .argument('[dir...]', 'the other stores: folders, ssh hosts or git+URL (default: `peers` in the config)')
    .option('--dry-run', 'show the plan, and write nothing')
    .option('--refill', 'fill a peer that held a store and is now empty, or repair a git remote that was tampered with')
    .action((typed: string[], { dryRun, refill }: { dryRun?: boolean; refill?: boolean }) => {
      const targets = typed.map((each) => savedTarget(cli.context(), each));
      const report = syncStore(cli.context(), targets, { dryRun, refill, waitsToPush: true });
      const failure = failureOf(report);
      if (failure) process.exitCode = EXIT.fault;
      cli.report({ ...report, ...(failure && errorJson(failure)) }, syncLines(report));
      const unreadable = report.unreadable.map(({ dir, file, problem }) => ({ file: `${dir}/${file}`, problem }));
      tellGaps(cli, { ...report, unreadable });
      if (failure && !cli.json) throw failure;
    });
};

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

function conflictLines({ record, file, loser, winner, problem }: Conflict, display: Display): string[] {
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

function conflictSummary({ conflicts, cleared, unfolded, disputed, storeMissing }: ConflictReport): string[] {
  if (conflicts.length + unfolded.length + disputed.length === 0) return storeMissing ? [] : ['No conflicts.'];
  return [
    ...(conflicts.length > 0 ? [`${cleared ? 'Cleared ' : ''}${plural(conflicts.length, 'conflict')}.`] : []),
    ...unfolded.map((file) => `${visible(file)} has a rival in a conflict copy. Run \`needs sync\` to see it here.`),
    ...disputed.map(disputeLine),
  ];
}

export const defineConflicts: Define = (command, cli) => {
  example(command, 'needs conflicts', 'needs conflicts --clear')
    .option('--clear', 'show them one last time, and remove them')
    .action(({ clear = false }: { clear?: boolean }) => {
      const report = reportConflicts(cli.context(), { clear });
      cli.report(report, (_, display) =>
        sections(...report.conflicts.map((each) => conflictLines(each, display)), conflictSummary(report)),
      );
      tellGaps(cli, { storeMissing: report.storeMissing });
    });
};
