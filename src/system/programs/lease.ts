import { lstatSync, utimesSync } from 'node:fs';
import type { AgentProcess } from '../../../schemas/session';
import { orNothing } from '../../domain/errors';
import { HOUR, MINUTE, SECOND } from '../../domain/time';
import { readJsonFile } from '../files/read';
import { agentProcessOf, healthOfProcess, ownNamespace } from './processes';
import type { Environment } from './run';

// A lease is a file that names its owner's process, and lasts as long as that process. A sandbox, a container or another
// host hides whether the owner lives, so the owner also keeps renewing the file's time.

/** The text of a lease for this process. `host` is for a folder that several hosts may share. */
export function leaseText(env: Environment, host?: string): string {
  return JSON.stringify({ ...agentProcessOf(process.pid, env), host });
}

/** Renews the lease until the returned function is called. */
export function keepRenewing(file: string): () => void {
  const timer = setInterval(() => orNothing(() => utimesSync(file, new Date(), new Date())), 5 * SECOND).unref();
  return () => clearInterval(timer);
}

export function hasLeaseLapsed(file: string, env: Environment, host?: string): boolean {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  const owner = stats?.isFile() && readJsonFile<AgentProcess & { host?: string }>(file);
  if (!stats || !owner) return true;
  const health = owner.host === host ? healthOfProcess(owner, env) : 'unknown';
  if (health !== 'unknown') return health === 'dead';
  // Where only `ps` is refused, the pid is known to be in use, and most likely by an owner that is too busy to renew.
  const limit = owner.host === host && owner.namespace === ownNamespace() ? HOUR : MINUTE;
  return Math.abs(Date.now() - stats.mtimeMs) > limit;
}
