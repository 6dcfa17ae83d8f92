import { basename } from 'node:path';
import type { Reply } from '../../../schemas/reply';
import { asNeedsError } from '../../domain/errors';
import { ID_LENGTH } from '../../domain/needs/ids';
import type { NeedRow } from '../../domain/needs/view';
import { keepFolderLive, syncFolder } from '../../peers/directory';
import { keepGitLive, syncGit } from '../../peers/git/git';
import { type Carrier, carrierOf, configuredTarget, mayBeOnMount, type Peer, type PeerState } from '../../peers/peer';
import { keepSshLive, syncSsh } from '../../peers/ssh/ssh';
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
import { foldCopies, type SyncOptions } from '../../store/sync/sync';
import { readBytes } from '../../system/files/rooted-files';
import { queuedReplies } from '../../system/state/reply-queue';
import type { Context } from '../context/context';
import { promptNotices, startJob } from '../context/jobs';
import { announce } from '../events/events';
import { requestWake } from '../sessions/records';
import { isTakenBack, readReply } from '../sessions/replies';
import { sortWaits } from '../substates/place';
import { sessionsWithArrivals } from '../trust/keys';
import { syncApart } from './apart';
import { disputedIds } from './conflicts';
import { notePeer } from './peer-gaps';

export const CARRIERS: Record<Carrier, Peer> = {
  directory: { syncOnce: syncFolder, stayLive: keepFolderLive },
  git: { syncOnce: syncGit, stayLive: keepGitLive },
  ssh: { syncOnce: syncSsh, stayLive: keepSshLive },
};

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

/** Reconciles this store with each directory, or else with the configured peers, and folds conflict copies back in. */
export function syncStore(
  context: Context,
  dirs: readonly string[] = [],
  { dryRun = false, refill = false, waitsToPush = false } = {},
): SyncReport {
  const { store, env, onProgress } = context;
  const named = dirs.map((dir) => configuredTarget(dir, context.caller.cwd, env));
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
  const states = new Map<string, PeerState | undefined>();
  const onWait = waitsToPush ? context.warn : undefined;
  const received = (): number => peers.reduce((sum, peer) => sum + peer.received.length, 0);
  const optionsFor = (peer?: PeerReport): SyncOptions => ({
    dryRun,
    onProgress,
    onStep: (step) => note(context, report, step, peer),
  });

  // One peer's failure is its own: the others still sync.
  const syncWith = (peer: PeerReport): void => {
    try {
      const local = { store, env, refill, onWait, beginMerge: () => optionsFor(peer) };
      const { syncOnce } = CARRIERS[carrierOf(peer.dir)];
      states.set(peer.dir, mayBeOnMount(peer.dir) ? syncApart(peer.dir, local, syncOnce) : syncOnce(peer.dir, local));
    } catch (error) {
      const { message, hint } = asNeedsError(error);
      peer.error = { message, hint };
    }
  };

  // What a later peer brings must reach the earlier ones too, or a second sync would still have work to do.
  const syncWithAll = (): void => {
    const rounds = dryRun || peers.length < 2 ? 1 : MOST_ROUNDS;
    for (let round = 0, before = -1; round < rounds && before !== received(); round++) {
      before = received();
      for (const peer of peers.filter(({ error }) => !error)) syncWith(peer);
    }
  };

  const startedAt = context.now();
  syncWithAll();
  for (const { dir, error } of peers) {
    if (dryRun || dir === store.root) continue;
    const unreadable = report.unreadable.filter((each) => each.dir === dir);
    notePeer(context, dir, { state: states.get(dir), failure: error?.message, unreadable, startedAt });
  }
  if (!storeExists(store)) return { ...report, storeMissing: true };
  // A sync with a folder has merged our conflict copies already.
  if (!peers.some(({ dir }) => carrierOf(dir) === 'directory' && states.get(dir))) foldCopies(store, optionsFor());
  let live = liveNeeds(store, context.now(), { onProgress });
  if (!dryRun && restoreRulings(store, live.unreadable)) {
    syncWithAll();
    live = liveNeeds(store, context.now(), { onProgress });
  }
  for (const each of live.unreadable.filter(({ file }) => !report.setAside.includes(file))) {
    note(context, report, { action: 'unreadable', root: store.root, ...each });
  }
  report.disputed = disputedIds(live.current);
  if (!dryRun && received() + report.folded.length > 0) passOn(context, live);
  return report;
}
