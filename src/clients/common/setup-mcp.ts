import { broken, ok, warning } from '../../domain/errors';
import { isMapping } from '../../domain/shape/values';
import { argvOf, type Invocation, invocationOf, XDG_VARIABLES } from '../../system/settings/invocation';
import type { SettingsFile } from '../../system/settings/settings-file';
import type { SetupPart } from '../setup-part';

const CARRIED = ['NEEDS_HOST', 'NEEDS_CONFIG', ...XDG_VARIABLES];

/** How a client's entry lays out the command and its environment. */
export interface McpLayout {
  commandKeys(argv: string[]): object;
  envKey: string;
}

const USUAL_LAYOUT: McpLayout = { commandKeys: ([command, ...args]) => ({ command, args }), envKey: 'env' };

/** Nothing where there is no server under this key, or where it is another tool's. */
function ourServer(settings: SettingsFile, key: string[], envKey = 'env'): Invocation | undefined {
  const { command, args, [envKey]: env } = settings.table(key);
  const invocation = invocationOf([command, Array.isArray(args) ? args : []].flat().map(String));
  if (invocation?.args[0] !== 'mcp') return undefined;
  return {
    ...invocation,
    variables: { ...(isMapping(env) && (env as Record<string, string>)), ...invocation.variables },
  };
}

function isTaken(settings: SettingsFile, key: string[]): boolean {
  return settings.get(key) !== undefined && !ourServer(settings, key);
}

/** What the user has added to our entry, such as a time-out or a tool's approval, stays. */
function addServer(settings: SettingsFile, key: string[], options: object, own: Invocation, layout: McpLayout): void {
  for (const [name, value] of Object.entries({ ...layout.commandKeys(argvOf(own, ['mcp'])), ...options })) {
    const path = [...key, name];
    const adds = name in options && Array.isArray(value);
    settings.set(path, adds ? [...new Set([...settings.list(path), ...value])] : value);
  }
  for (const name of CARRIED) settings.set([...key, layout.envKey, name], own.variables[name]);
}

/** Our MCP server, under `key` in `file`. `options` is what the client wants there besides the command. */
export function mcpPart(file: string, key: string[], options: object, layout = USUAL_LAYOUT): SetupPart {
  return {
    name: 'mcp',
    install({ settings, own, notes }) {
      if (!isTaken(settings(file), key)) addServer(settings(file), key, options, own, layout);
      else notes.push(`Another MCP server is named "needs" in ${file}, and was kept. Rename it, and run this again.`);
    },
    remove({ settings }) {
      if (ourServer(settings(file), key)) settings(file).set(key, undefined);
    },
    check({ settings, mend, checkCommand }) {
      if (isTaken(settings(file), key))
        return warning(`Another server is named "needs" in ${file}.`, `Rename it. ${mend}`);
      const invocation = ourServer(settings(file), key, layout.envKey);
      if (!invocation) return broken(`${file} has no MCP server of ours.`, mend);
      if (settings(file).get([...key, 'enabled']) === false) {
        return warning(`The server is switched off in ${file}.`, 'Take `enabled = false` out.');
      }
      return checkCommand('The server', invocation) ?? ok(`It is in ${file}.`);
    },
  };
}
