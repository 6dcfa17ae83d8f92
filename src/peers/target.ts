import { existsSync } from 'node:fs';
import { expandPath } from '../system/places';
import type { Environment } from '../system/programs';

// A target names a peer in the config, in notes and in reports. It is an absolute path, `ssh://…` or `git+URL`.

export type Carrier = 'directory' | 'ssh' | 'git';

export function carrierOf(target: string): Carrier {
  if (target.startsWith('ssh://')) return 'ssh';
  // A remote is a URL, `host:path` or a path that says where it starts. `git+notes` is just a folder's name.
  return /^git\+([/~.]|[^/]*:)/.test(target) ? 'git' : 'directory';
}

/** The target for an entry of `peers`. Release 1.0 read every entry as a folder, so one that exists stays a folder. */
export function configuredTarget(entry: string, from: string, env: Environment): string {
  const folder = expandPath(entry, from, env);
  return carrierOf(entry) === 'directory' || existsSync(folder) ? folder : entry;
}

export function hasGitPeer({ peers }: { peers: readonly string[] }): boolean {
  return peers.some((peer) => carrierOf(peer) === 'git');
}

export const EMPTIED = 'held a store, and is now empty';
