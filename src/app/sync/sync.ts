import { asNeedsError } from '../../domain/errors';
import { isUnseen, type NeedRow } from '../../domain/needs/view';
import { trackAsk } from '../../store/asks';
import { snapshot } from '../../store/need-index';
import type { Step } from '../../store/reconcile';
import type { Unreadable } from '../../store/shelf';
import { storeExists } from '../../store/store';
import { foldCopies, type SyncOptions, syncPair } from '../../store/sync';
import { expandPath } from '../../system/places';
import { isIdleCodex, ownSessions } from '../attention/sessions';
import type { Context } from '../context';
import { announce } from '../events/announce';
import { startJob } from '../jobs';
import { promptNotices } from '../notices/prompt';
import { sortWaits } from '../turn-check/place';
import { openPeer } from './peers';

const MOST_ROUNDS = 3;

export interface PeerReport {
  dir: string;
  /** Files written in this store, and in the peer. */
  received: string[];
  sent: string[];
  error: { message: string; hint: string } | null;
}

export interface SyncReport {
  dryRun: boolean;
  peers: PeerReport[];
  /** A sync tool's conflict copies, merged into their records. */
  folded: string[];
  /** Records where two sides changed one thing. The loser is under `conflicts/`. */
  conflicts: string[];
  /** Needs that had drawn the id of an older one. */
  renamed: { from: string; to: string }[];
  /** Unreadable files that a readable version replaced. They are under `conflicts/` too. */
  setAside: string[];
  unreadable: (Unreadable & { dir: string })[];
  storeMissing?: true;
}

function note(context: Context, report: SyncReport, step: Step, peer?: PeerReport): void {
  const { file } = step;
  if (step.action === 'write') (step.root === context.store.root ? peer?.received : peer?.sent)?.push(file);
  else if (step.action === 'fold') report.folded.push(file);
  else if (step.action === 'set-aside') report.setAside.push(file);
  else if (step.action === 'rename') report.renamed.push({ from: file, to: step.to });
  else if (step.action === 'unreadable') {
    const isNew = !report.unreadable.some((known) => known.file === file && known.dir === step.root);
    if (isNew) report.unreadable.push({ dir: step.root, file, problem: step.problem });
  } else {
    report.conflicts.push(file);
    if (!report.dryRun) announce(context, 'sync.conflict', { file, peer: peer?.dir ?? null });
  }
}

/** One peer's failure is its own: the others still sync. */
function syncWith(
  context: Context,
  report: SyncReport,
  peer: PeerReport,
  options: Omit<SyncOptions, 'onStep'>,
): boolean {
  try {
    const store = openPeer(context, peer.dir);
    if (store) syncPair(context.store, store, { ...options, onStep: (step) => note(context, report, step, peer) });
    return store !== undefined;
  } catch (error) {
    const { message, hint } = asNeedsError(error);
    peer.error = { message, hint };
    return false;
  }
}

/** What has arrived may be a ruling for an agent here, or a new set for the open waits. */
function passOn(context: Context, rows: readonly NeedRow[]): void {
  for (const row of rows) trackAsk(context.store, row);
  sortWaits(context);
  promptNotices(context);
  const askers = new Set(rows.filter(isUnseen).map(({ pane }) => pane.sessionId));
  if (ownSessions(context).some((session) => askers.has(session.id) && isIdleCodex(session)))
    startJob(context, { type: 'wake' });
}

/** Reconciles this store with each directory, or else with the configured peers, and folds conflict copies back in. */
export function syncStore(context: Context, dirs: readonly string[] = [], { dryRun = false } = {}): SyncReport {
  const { store, onProgress } = context;
  const roots =
    dirs.length > 0 ? dirs.map((dir) => expandPath(dir, context.caller.cwd, context.env)) : context.config.peers;
  const peers = [...new Set(roots)].map((dir): PeerReport => ({ dir, received: [], sent: [], error: null }));
  const report: SyncReport = { dryRun, peers, folded: [], conflicts: [], renamed: [], setAside: [], unreadable: [] };
  const options = { dryRun, onProgress };
  const tell = (step: Step): void => note(context, report, step);

  // What a later peer brings must reach the earlier ones too, or a second sync would still have work to do.
  const received = (): number => peers.reduce((sum, peer) => sum + peer.received.length, 0);
  let hasSynced = false;
  for (let round = 0, before = -1; round < MOST_ROUNDS && before !== received(); round++) {
    before = received();
    for (const peer of peers.filter(({ error }) => !error)) {
      hasSynced = syncWith(context, report, peer, options) || hasSynced;
    }
    if (dryRun || peers.length < 2) break;
  }
  if (!storeExists(store)) return { ...report, storeMissing: true };
  // A peer's sync folds our copies on its way, and in a dry run they would then be told twice.
  if (!hasSynced) foldCopies(store, { ...options, onStep: tell });
  const { rows, unreadable } = snapshot(store, context.now(), { thorough: true, onProgress });
  for (const each of unreadable)
    if (!report.setAside.includes(each.file)) tell({ action: 'unreadable', root: store.root, ...each });
  if (!dryRun && received() + report.folded.length > 0) passOn(context, rows);
  return report;
}
