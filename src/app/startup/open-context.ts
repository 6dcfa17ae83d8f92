import { existsSync } from 'node:fs';
import type { Config } from '../../../schemas/config';
import { callerOf, claimedSessionIds, clientWithoutSessionId } from '../../clients/caller';
import type { Caller } from '../../domain/caller';
import { messageOf, NeedsError, orNothing } from '../../domain/errors';
import { isMapping } from '../../domain/shape/values';
import { withLoginMasked } from '../../domain/text/url-login';
import { assertUsable, identityFile, storeAt, storeExists, withProver } from '../../store/store';
import { expandPath, ourFolder } from '../../system/files/places';
import { realPathOf } from '../../system/files/work-files';
import { homeVariablesOf, lineage } from '../../system/programs/processes';
import type { Environment } from '../../system/programs/run';
import { ownIdentity, saveIdentity } from '../../system/state/keys';
import { type About, ProcessNote } from '../../system/state/notes';
import { loadConfig } from '../context/config';
import type { Context, ContextOptions } from '../context/context';
import { announce } from '../events/events';

/** A command with another home and store than the session's, as in a test, cannot touch the person's records. */
function isApart(env: Environment, store: string, theirs: Environment, about: About): boolean {
  return theirs !== env && !!env.HOME && env.HOME !== theirs.HOME && realPathOf(store) !== realPathOf(about.store);
}

/** The nearest ancestor that runs a session. A command can change HOME, so each ancestor's own home is searched too. */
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
function callerByProcess(caller: Caller, env: Environment, store: string): Caller {
  const found = enclosingProcess(env, store);
  if (!found) return caller;
  const { note, client } = found;
  const sessionId = claimedSessionIds(client, env).find((id) => id !== '' && note.has(id)) ?? note.onlySession();
  return { ...caller, role: 'agent', sessionId, variables: [] };
}

interface Sourced<Value = string> {
  value: Value;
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

/** Looks at no parent process: for a face that learns its caller from a hook's event or a request's token. */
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

export interface Settings {
  file: string;
  fileExists: boolean;
  caller: Pick<Caller, 'role' | 'sessionId'>;
  /** Why the caller counts as an agent, for a person who was taken for one. */
  agentBecause?: string;
  /** By dotted name, such as `impact.highFiles`. */
  settings: Record<string, Sourced<unknown>>;
}

function shown(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(shown);
  return typeof value === 'string' ? withLoginMasked(value) : value;
}

function flattened(value: object, written: unknown, prefix: string): [string, Sourced<unknown>][] {
  return Object.entries(value).flatMap(([key, item]) => {
    const given = isMapping(written) ? written[key] : undefined;
    if (isMapping(item)) return flattened(item, given, `${prefix}${key}.`);
    return [
      [prefix + key, { value: shown(item), source: given === undefined || given === null ? 'default' : 'config' }],
    ];
  });
}

/** The settings in force and where each came from. It works where the store does not. */
export function settingsInForce(contextOptions: ContextOptions): Settings {
  const { env, cwd } = contextOptions;
  const { file, written, config } = loadConfig(env, cwd);
  const { dir: _dir, host: _host, ...rest } = config;
  const host = hostOf(env, config);
  const folder = (base: 'CACHE' | 'STATE'): Sourced => ({
    value: ourFolder(env, base),
    source: env[`XDG_${base}_HOME`] ? `XDG_${base}_HOME` : 'default',
  });
  const dir = storeDirOf(contextOptions, config);
  // Where a client gives its commands no session id, the session has to be looked up in the store.
  const fromStore = clientWithoutSessionId(env) && orNothing(() => openContext(contextOptions).caller);
  const { role, sessionId, variables } = fromStore || callerByProcess(callerOf(env, host.value, cwd), env, dir.value);
  const agentBecause = variables?.length
    ? `it has ${variables.join(', ')} set`
    : "it descends from a session's process";
  const places = { dir, host, cache: folder('CACHE'), state: folder('STATE') };
  const settings = { ...places, ...Object.fromEntries(flattened(rest, written, '')) };
  return {
    file,
    fileExists: written !== undefined,
    caller: { role, sessionId },
    ...(variables && { agentBecause }),
    settings,
  };
}
