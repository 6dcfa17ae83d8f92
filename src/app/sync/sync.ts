import { basename } from 'node:path';
import type { Reply } from '../../../schemas/reply';
import { asNeedsError } from '../../domain/errors';
import { ID_LENGTH } from '../../domain/needs/ids';
import type { NeedRow } from '../../domain/needs/view';
import { configuredTarget, type Local, type PeerState } from '../../peers/peer';
import { peerAt } from '../../peers/registry';
import { encodeRecord } from '../../store/codec/records';
import { replaceFile, withLock } from '../../store/files/write';
import { liveNeeds } from '../../store/index/needs';
import { restoreSessionIndex } from '../../store/index/session-needs';
import { NEEDS, RULINGS } from '../../store/kinds/all';
import { keptRulings } from '../../store/proof/proof';
import type { Unreadable } from '../../store/records/collection';
import { LOST_RULING } from '../../store/records/need-reader';
import { type Store, storeExists } from '../../store/store';
import { keepVersion, type Step } from '../../store/sync/reconcile';
import { foldCopies, type SyncOptions, syncPair } from '../../store/sync/sync';
import { readBytes } from '../../system/files/rooted-files';
import { queuedReplies } from '../../system/state/reply-queue';
import type { Context } from '../context/context';
import { promptNotices, startJob } from '../context/jobs';
import { announce } from '../events/events';
import { requestWake } from '../sessions/records';
import { isTakenBack, readReply } from '../sessions/replies';
import { sortWaits } from '../substates/place';
import { sessionsWithArrivals } from '../trust/keys';
import { disputedIds } from './conflicts';
import { notePeer, unreadableAtPeers } from './peer-gaps';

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
  /** Needs that are open again because the person's rulings on two hosts disagree. */
  disputed: string[];
  /** Needs that had drawn the id of an older one. */
  renamed: { from: string; to: string }[];
  /** Unreadable files that a readable version replaced. They are under `conflicts/` too. */
  setAside: string[];
  unreadable: (Unreadable & { dir: string })[];
  storeMissing?: true;
}

/** What has arrived may be a ruling for an agent here, or a new set for the open waits. */
export function passOn(context: Context, { rows, withNews }: Record<'rows' | 'withNews', readonly NeedRow[]>): void {
  restoreSessionIndex(context.store, rows);
  requestWake(context, [...new Set(withNews.map(({ pane }) => pane.sessionId))]);
  const isCleared = ({ id }: Reply): boolean => isTakenBack(context, readReply(context, id));
  if (sessionsWithArrivals(context).length > 0 || queuedReplies(context.env).some(isCleared))
    startJob(context, { type: 'wake' });
  sortWaits(context);
  promptNotices(context);
}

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

/** Puts proven rulings back where their files were removed or changed, so that they reach the other hosts too. */
function restoreRulings(store: Store, unreadable: readonly Unreadable[]): boolean {
  const lost = unreadable.filter(({ problem }) => problem === LOST_RULING);
  for (const { file } of lost) {
    const id = basename(file, RULINGS.extension);
    const ruling = keptRulings(store, id.slice(0, ID_LENGTH)).find((each) => each.id === id);
    if (!ruling) continue;
    withLock(store, NEEDS.folder, (locked) => {
      const changed = readBytes(locked, file);
      if (changed) keepVersion(locked, file, 'lost', changed);
      replaceFile(locked, file, encodeRecord(ruling, RULINGS.schema, RULINGS.extension));
    });
  }
  return lost.length > 0;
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
  for (const each of live.unreadable.filter(({ file }) => !report.setAside.includes(file))) {
    note(context, report, { action: 'unreadable', root: store.root, ...each });
  }
  report.disputed = disputedIds(live.current);
  if (!dryRun && run.received() + report.folded.length > 0) passOn(context, live);
  return report;
}
