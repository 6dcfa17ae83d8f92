import { asNeedsError } from '../../domain/errors';
import { configuredTarget, type Local, type PeerState } from '../../peers/peer';
import { peerAt } from '../../peers/registry';
import { liveNeeds } from '../../store/index/need-index';
import { type Store, storeExists } from '../../store/store';
import type { Step } from '../../store/sync/reconcile';
import { restoreRulings } from '../../store/sync/restore';
import { foldCopies, type SyncOptions, syncPair } from '../../store/sync/sync';
import type { Context } from '../context/context';
import { announce } from '../events/events';
import { disputedIds } from './conflicts';
import { passOn } from './pass-on';
import { notePeer, unreadableAtPeers } from './peer-gaps';
import type { PeerReport, SyncReport } from './report';

const MOST_ROUNDS = 3;

function note(context: Context, report: SyncReport, step: Step, peer?: PeerReport): void {
  const { file } = step;
  if (step.action === 'write') (step.root === context.store.root ? peer?.received : peer?.sent)?.push(file);
  else if (step.action === 'fold') report.folded.push(file);
  else if (step.action === 'set-aside') report.setAside.push(file);
  else if (step.action === 'rename') report.renamed.push({ from: file, to: step.to });
  else if (step.action === 'unreadable') {
    const dir = peer && step.root !== context.store.root ? peer.dir : step.root;
    const isNew = !report.unreadable.some((known) => known.file === file && known.dir === dir);
    if (isNew) report.unreadable.push({ dir, file, problem: step.problem });
  } else {
    report.conflicts.push(file);
    if (!report.dryRun) announce(context, 'sync.conflict', { file, peer: peer?.dir ?? null });
  }
}

/** One run of sync. */
class Run {
  /** Syncing with a peer also merges our conflict copies, so that step can then be skipped. */
  hasFolded = false;
  private readonly states = new Map<string, PeerState | undefined>();

  constructor(
    private readonly context: Context,
    readonly report: SyncReport,
    private readonly choices: Pick<Local, 'refill' | 'onWait'>,
  ) {}

  received(): number {
    return this.report.peers.reduce((sum, peer) => sum + peer.received.length, 0);
  }

  options(peer?: PeerReport): SyncOptions {
    const onStep = (step: Step): void => note(this.context, this.report, step, peer);
    return { dryRun: this.report.dryRun, onProgress: this.context.onProgress, onStep };
  }

  /** One peer's failure is its own: the others still sync. */
  syncWith(peer: PeerReport): void {
    try {
      const { store, env } = this.context;
      const options = this.options(peer);
      const mergeWith = (folder: Store): void => {
        syncPair(store, folder, options);
        this.hasFolded = true;
      };
      this.states.set(peer.dir, peerAt(peer.dir).syncOnce({ store, env, ...this.choices, options, mergeWith }));
    } catch (error) {
      const { message, hint } = asNeedsError(error);
      peer.error = { message, hint };
    }
  }

  /** What a later peer brings must reach the earlier ones too, or a second sync would still have work to do. */
  syncWithAll(): void {
    const { peers, dryRun } = this.report;
    const rounds = dryRun || peers.length < 2 ? 1 : MOST_ROUNDS;
    for (let round = 0, before = -1; round < rounds && before !== this.received(); round++) {
      before = this.received();
      for (const peer of peers.filter(({ error }) => !error)) this.syncWith(peer);
    }
  }

  notePeers(startedAt: number): void {
    const atPeers = unreadableAtPeers(this.context, this.report);
    for (const { dir, error } of this.report.peers.filter(({ dir }) => dir !== this.context.store.root)) {
      const unreadable = atPeers.filter(({ file }) => file.startsWith(`${dir}/`));
      notePeer(this.context, dir, { state: this.states.get(dir), failure: error?.message, unreadable, startedAt });
    }
  }
}

/** Reconciles this store with each directory, or else with the configured peers, and folds conflict copies back in. */
export function syncStore(
  context: Context,
  dirs: readonly string[] = [],
  { dryRun = false, refill = false, waitsToPush = false } = {},
): SyncReport {
  const { store, onProgress } = context;
  const named = dirs.map((dir) => configuredTarget(dir, context.caller.cwd, context.env));
  const roots = new Set(named.length > 0 ? named : context.config.peers);
  const peers = [...roots].map((dir): PeerReport => ({ dir, received: [], sent: [], error: null }));
  const report: SyncReport = {
    dryRun,
    peers,
    folded: [],
    conflicts: [],
    disputed: [],
    renamed: [],
    setAside: [],
    unreadable: [],
  };
  const run = new Run(context, report, { refill, onWait: waitsToPush ? context.warn : undefined });
  const startedAt = context.now();
  run.syncWithAll();
  if (!dryRun) run.notePeers(startedAt);
  if (!storeExists(store)) return { ...report, storeMissing: true };
  if (!run.hasFolded) foldCopies(store, run.options());
  let live = liveNeeds(store, context.now(), { onProgress });
  if (!dryRun && restoreRulings(store, live.unreadable)) {
    run.syncWithAll();
    live = liveNeeds(store, context.now(), { onProgress });
  }
  const { rows, withNews, unreadable } = live;
  for (const each of unreadable.filter(({ file }) => !report.setAside.includes(file))) {
    note(context, report, { action: 'unreadable', root: store.root, ...each });
  }
  report.disputed = disputedIds(rows);
  if (!dryRun && run.received() + report.folded.length > 0) passOn(context, { rows, withNews });
  return report;
}
