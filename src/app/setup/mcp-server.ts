import { isMapping } from '../../domain/shape/values';
import type { Client } from './clients';
import { argvOf, type Invocation, invocationOf, XDG_VARIABLES } from './invocation';
import type { SettingsFile } from './settings-file';

const CARRIED = ['NEEDS_HOST', 'NEEDS_CONFIG', ...XDG_VARIABLES];

/** Nothing where there is no server of our name, or where it is another tool's. */
export function serverInvocation(settings: SettingsFile, { serverKey }: Client): Invocation | undefined {
  const { command, args, env } = settings.table(serverKey);
  const invocation = invocationOf([command, ...(Array.isArray(args) ? args : [])].map(String));
  if (invocation?.args[0] !== 'mcp') return undefined;
  return {
    ...invocation,
    variables: { ...(isMapping(env) && (env as Record<string, string>)), ...invocation.variables },
  };
}

export function isServerNameTaken(settings: SettingsFile, client: Client): boolean {
  return settings.get(client.serverKey) !== undefined && !serverInvocation(settings, client);
}

/** What the user has added to our entry, such as a time-out or a tool's approval, stays. */
export function addServer(settings: SettingsFile, { serverKey, serverOptions }: Client, own: Invocation): void {
  const [command, ...args] = argvOf(own, ['mcp']);
  for (const [key, value] of Object.entries({ command, args, ...serverOptions })) {
    const path = [...serverKey, key];
    const adds = key in serverOptions && Array.isArray(value);
    settings.set(path, adds ? [...new Set([...settings.list(path), ...value])] : value);
  }
  for (const name of CARRIED) settings.set([...serverKey, 'env', name], own.variables[name]);
}

export function removeServer(settings: SettingsFile, client: Client): void {
  if (serverInvocation(settings, client)) settings.set(client.serverKey, undefined);
}
