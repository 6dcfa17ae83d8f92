import type { PeerReport, SyncReport } from '../../../app/sync/report';
import { syncStore } from '../../../app/sync/sync';
import { savedTarget } from '../../../app/sync/typed-target';
import { NeedsError } from '../../../domain/errors';
import { plural } from '../../../domain/text/words';
import { visible } from '../../terminal/text';
import { errorJson } from '../../words/errors';
import { type Define, example } from '../define';
import { EXIT } from '../exit';
import { disputeLine, tellGaps } from '../tell';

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

function draw(report: SyncReport): string[] {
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
  return [...lines, ...(report.dryRun ? ['Dry run: nothing was written.'] : [])].map(visible);
}

function failureOf({ peers }: SyncReport): NeedsError | undefined {
  const problems = peers.flatMap(({ dir, error }) =>
    error ? [{ rule: 'sync', field: dir, message: error.message, mend: error.hint }] : [],
  );
  const message = `${problems.length} of ${plural(peers.length, 'peer')} could not be synced.`;
  return problems.length > 0 ? new NeedsError('fault', message, 'Mend each, and sync again.', problems) : undefined;
}

export const define: Define = (command, cli) => {
  example(command, 'needs sync gpu1', 'needs sync /mnt/laptop/needs', 'needs sync --dry-run')
    .argument('[dir...]', 'the other stores: folders, ssh hosts or git+URL (default: `peers` in the config)')
    .option('--dry-run', 'show the plan, and write nothing')
    .option('--refill', 'fill a peer that held a store and is now empty, or repair a git remote that was tampered with')
    .action((typed: string[], { dryRun, refill }: { dryRun?: boolean; refill?: boolean }) => {
      const context = cli.context();
      const report = syncStore(
        context,
        typed.map((each) => savedTarget(context, each)),
        { dryRun, refill, waitsToPush: true },
      );
      const failure = failureOf(report);
      if (failure) cli.exitCode = EXIT.fault;
      cli.report({ ...report, ...(failure && errorJson(failure)) }, () => draw(report));
      const unreadable = report.unreadable.map(({ dir, file, problem }) => ({ file: `${dir}/${file}`, problem }));
      tellGaps(cli, context, { ...report, unreadable });
      if (failure && !cli.json) throw failure;
    });
};
