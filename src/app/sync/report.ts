import type { Unreadable } from '../../store/records/collection';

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
