import { callerOf, clientWithoutSessionId } from '../../clients/caller';
import type { Caller } from '../../domain/caller';
import { orNothing } from '../../domain/errors';
import { isMapping } from '../../domain/shape/values';
import { ourFolder } from '../../system/files/places';
import { loadConfig } from '../context/config';
import type { ContextOptions } from '../context/context';
import { callerByProcess, hostOf, openContext, storeDirOf } from './open-context';

export interface Settings {
  file: string;
  fileExists: boolean;
  caller: Pick<Caller, 'role' | 'sessionId'>;
  /** Why the caller counts as an agent, for a person who was taken for one. */
  agentBecause?: string;
  /** By dotted name, such as `impact.highFiles`. */
  settings: Record<string, { value: unknown; source: string }>;
}

function flattened(value: object, written: unknown, prefix: string): [string, Settings['settings'][string]][] {
  return Object.entries(value).flatMap(([key, item]) => {
    const given = isMapping(written) ? written[key] : undefined;
    if (isMapping(item)) return flattened(item, given, `${prefix}${key}.`);
    return [[prefix + key, { value: item, source: given === undefined || given === null ? 'default' : 'config' }]];
  });
}

/** The settings in force and where each came from. It works where the store does not. */
export function settingsInForce(contextOptions: ContextOptions): Settings {
  const { env, cwd } = contextOptions;
  const { file, written, config } = loadConfig(env, cwd);
  const { dir: _dir, host: _host, ...rest } = config;
  const host = hostOf(env, config);
  const folder = (base: 'CACHE' | 'STATE'): Settings['settings'][string] => ({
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
