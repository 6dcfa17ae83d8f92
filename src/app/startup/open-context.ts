import type { Config } from '../../../schemas/config';
import { callerOf } from '../../clients/caller';
import { NeedsError } from '../../domain/errors';
import { assertUsable, storeAt } from '../../store/store';
import { expandPath, ourFolder, shortHostName } from '../../system/places';
import type { Environment } from '../../system/programs';
import { loadConfig } from '../context/config';
import type { Context, ContextOptions } from '../context/context';
import { announce } from '../events/announce';

export interface Sourced {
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
  return { value: shortHostName(), source: 'default' };
}

/** A long-running face opens a context for each request, and so sees a changed config or store format. */
export function openContext(contextOptions: ContextOptions): Context {
  const { env, cwd, warn = () => {}, onProgress } = contextOptions;
  const { config } = loadConfig(env, cwd);
  const host = hostOf(env, config).value;
  const dir = storeDirOf(contextOptions, config);
  const store = storeAt(dir.value, host, ourFolder(env, 'CACHE'), dir.source !== 'default');
  assertUsable(store);
  const onConflict = (file: string): void => {
    warn(`${file} had two rival versions. The newest won, and \`needs conflicts\` shows the loser.`);
    announce(context, 'sync.conflict', { file, peer: null });
  };
  const caller = callerOf(env, host, cwd);
  const context: Context = { env, config, caller, store: { ...store, onConflict }, now: Date.now, warn, onProgress };
  return context;
}
