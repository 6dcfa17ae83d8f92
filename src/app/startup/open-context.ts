import { existsSync } from 'node:fs';
import type { Config } from '../../../schemas/config';
import { callerOf, claimedSessionIds, clientWithoutSessionId } from '../../clients/caller';
import type { Caller } from '../../domain/caller';
import { messageOf, NeedsError } from '../../domain/errors';
import { assertUsable, identityFile, storeAt, storeExists, withProver } from '../../store/store';
import { expandPath, ourFolder } from '../../system/files/places';
import { realPathOf } from '../../system/files/work-files';
import { homeVariablesOf, lineage } from '../../system/programs/processes';
import type { Environment } from '../../system/programs/run';
import { ownIdentity, saveIdentity } from '../../system/state/identity';
import { type About, ProcessNote } from '../../system/state/session-notes';
import { loadConfig } from '../context/config';
import type { Context, ContextOptions } from '../context/context';
import { announce } from '../events/events';

/**
 * Whether the command has another home and store than the session, as in a test. It cannot then touch the person's
 * records.
 */
function isApart(env: Environment, store: string, theirs: Environment, about: About): boolean {
  return theirs !== env && !!env.HOME && env.HOME !== theirs.HOME && realPathOf(store) !== realPathOf(about.store);
}

/**
 * The nearest ancestor that runs a session. A command can change HOME, so each ancestor's state folder is searched
 * too.
 */
export function enclosingProcess(env: Environment, store: string): { note: ProcessNote; client: string } | undefined {
  const homes = new Map([[ourFolder(env, 'STATE'), env]]);
  for (const ancestor of lineage(env)) {
    const started = homeVariablesOf(ancestor.pid);
    const folder = started.HOME && ourFolder(started, 'STATE');
    if (folder && !homes.has(folder)) homes.set(folder, started);
    for (const home of homes.values()) {
      const note = new ProcessNote(home, ancestor);
      const about = note.about();
      if (about && !isApart(env, store, home, about)) return { note, client: about.client };
    }
  }
  return undefined;
}

/**
 * A command that descends from a session's process is that agent's. Its environment only picks among that
 * process's sessions.
 */
export function callerByProcess(caller: Caller, env: Environment, store: string): Caller {
  const found = enclosingProcess(env, store);
  if (!found) return caller;
  const { note, client } = found;
  const sessionId = claimedSessionIds(client, env).find((id) => id !== '' && note.has(id)) ?? note.onlySession();
  return { ...caller, role: 'agent', sessionId, variables: [] };
}

interface Sourced {
  value: string;
  source: string;
}

export function storeDirOf({ env, cwd, dir }: ContextOptions, config: Pick<Config, 'dir'>): Sourced {
  // An unset shell variable must not send an ask to another store.
  if (dir === '') throw new NeedsError('usage', '--dir is empty.', 'Name the store, or leave the flag out.');
  if (dir) return { value: expandPath(dir, cwd, env), source: '--dir' };
  if (env.NEEDS_DIR) return { value: expandPath(env.NEEDS_DIR, cwd, env), source: 'NEEDS_DIR' };
  return config.dir ? { value: config.dir, source: 'config' } : { value: ourFolder(env, 'DATA'), source: 'default' };
}

export function hostOf(env: Environment, config: Config): Sourced {
  if (env.NEEDS_HOST?.trim()) return { value: env.NEEDS_HOST.trim(), source: 'NEEDS_HOST' };
  if (config.host?.trim()) return { value: config.host.trim(), source: 'config' };
  return { value: ownIdentity(env).name, source: 'default' };
}

function followHostName(context: Context): void {
  const { env, store } = context;
  const identity = ownIdentity(env);
  const last = identity.inStore[store.root];
  if (last === store.host) return;
  try {
    if (typeof last === 'string' && storeExists(store))
      (require('./rename-host') as typeof import('./rename-host')).renameHost(context, last);
    saveIdentity(env, { ...identity, inStore: { ...identity.inStore, [store.root]: store.host } });
  } catch (error) {
    context.warn(`The asks that this machine made as ${last} have not moved to its new name yet: ${messageOf(error)}`);
  }
}

function withSession(context: Context): Context {
  const { env, store } = context;
  const caller = callerByProcess(context.caller, env, store.root);
  const client = caller.role === 'agent' && caller.sessionId === '' && clientWithoutSessionId(env);
  if (!client) return { ...context, caller };
  const { sessionByProcess } = require('./session-by-process') as typeof import('./session-by-process');
  return { ...context, caller: { ...caller, sessionId: sessionByProcess(context, client) } };
}

/**
 * Looks at no parent process: for a face that learns its caller otherwise, as from a hook's event or a request's
 * token.
 */
export function openContextByEnvironment(contextOptions: ContextOptions): Context {
  const { env, cwd, warn = () => {}, onProgress } = contextOptions;
  const { config } = loadConfig(env, cwd);
  const { value: host, source } = hostOf(env, config);
  const dir = storeDirOf(contextOptions, config);
  const folder = storeAt(dir.value, host, ourFolder(env, 'CACHE'), dir.source !== 'default');
  const store = withProver(folder, env, config.trustStore);
  assertUsable(store);
  if (!existsSync(identityFile(store.prover.folder)) && !contextOptions.onlyLooks)
    (require('../trust/adopt') as typeof import('../trust/adopt')).adoptStore(store, onProgress);
  const onConflict = (file: string): void => {
    warn(`${file} had two rival versions. The newest won, and \`needs conflicts\` shows the loser.`);
    announce(context, 'sync.conflict', { file, peer: null });
  };
  const caller = callerOf(env, host, cwd);
  const context: Context = { env, config, caller, store: { ...store, onConflict }, now: Date.now, warn, onProgress };
  // NEEDS_HOST lets one machine play several hosts, so a name from there does not mean that the machine was renamed.
  if (source !== 'NEEDS_HOST') followHostName(context);
  return context;
}

/** A long-running face opens a context for each request, and so sees a changed config or store format. */
export function openContext(contextOptions: ContextOptions): Context {
  return withSession(openContextByEnvironment(contextOptions));
}
