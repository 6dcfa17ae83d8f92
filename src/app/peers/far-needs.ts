import { dirname } from 'node:path';
import { NeedsError, orNothing } from '../../domain/errors';
import { isMapping } from '../../domain/shape/values';
import { shellWord } from '../../domain/text/shell-words';
import { LAUNCHER_IN_HOME, OLDEST_NODE, SHIM_FOLDERS, VERSION_FOLDERS } from '../../system/launcher/launcher';
import { XDG_VARIABLES } from '../../system/settings/invocation';
import type { FarShell } from './far-shell';

/** These choose the store, the host's name and its keys. Only a login shell may have them. */
const SETTINGS = ['NEEDS_DIR', 'NEEDS_HOST', 'NEEDS_CONFIG', ...XDG_VARIABLES];
const SYSTEM_FOLDERS = ['/opt/homebrew/bin', '/home/linuxbrew/.linuxbrew/bin', '/usr/local/bin'];
const IN_HOME = [...VERSION_FOLDERS, ...SHIM_FOLDERS].map((folder) => `"$HOME"/${folder.replaceAll(' ', '" "')}`);
const NODE = `Node ${OLDEST_NODE.join('.')} or later`;
/** A start-up file may wait for ever, or start tmux. */
const LOGIN_TIMEOUT_MS = 15_000;

/** `needs` on an ssh host. */
export interface FarNeeds {
  /** The shell text that runs it there. */
  command: string;
  host: string;
  /** Of its key. It came through ssh, so the store has had no say in it. */
  fingerprint: string;
  notes: string[];
}

/** The last JSON object in a command's output, which may follow a banner on the same line. */
function jsonIn(output: string): Record<string, unknown> | undefined {
  const starts = [...output.matchAll(/\{".*/g)].map(([text]) => orNothing<unknown>(() => JSON.parse(text)));
  return starts.filter(isMapping).at(-1);
}

function variablesIn(output: string): Record<string, string | undefined> {
  return Object.fromEntries([...output.matchAll(/^(\w+)=(.*)$/gm)].map(([, name, value]) => [name, value]));
}

function identify(shell: FarShell, command: string): { found?: FarNeeds; said: string } {
  const { stdout, stderr } = shell.run(`${command} trust --json`);
  const { host, fingerprint } = jsonIn(stdout) ?? {};
  const said = errorIn(stdout) ?? stderr.trim().split('\n').at(-1) ?? '';
  if (typeof host === 'string' && typeof fingerprint === 'string')
    return { found: { command, host, fingerprint, notes: [] }, said };
  if (errorIn(stdout) === undefined) return { said };
  if (said.includes('is not a command')) {
    const hint = `Upgrade it on ${shell.name}, and add the peer again.`;
    throw new NeedsError('fault', `\`needs\` on ${shell.name} is too old to be linked.`, hint);
  }
  throw new NeedsError('fault', `\`needs\` fails on ${shell.name}: ${said}`, 'Run `needs doctor` there.');
}

export function errorIn(output: string): string | undefined {
  const { error } = jsonIn(output) ?? {};
  return isMapping(error) ? String(error.message) : undefined;
}

/** Has a `needs` that only a fuller PATH finds write its launcher, which needs no PATH and outlasts upgrades. */
function writeLauncher(shell: FarShell, loginPath: string): boolean {
  const check = `const [a, b] = process.versions.node.split(".").map(Number); process.exit(a * 1000 + b < ${OLDEST_NODE[0] * 1000 + OLDEST_NODE[1]} ? 1 : 0)`;
  const folders = loginPath.split(':').filter((folder) => folder.startsWith('/'));
  const script = [
    `IFS=:; set -- ${folders.map(shellWord).join(' ')} $PATH ${[...IN_HOME, ...SYSTEM_FOLDERS].join(' ')}`,
    `for n; do [ -x "$n/node" ] && "$n/node" -e '${check}' || continue`,
    'for f; do [ -x "$f/needs" ] && PATH="$n:$PATH" "$f/needs" setup launcher && exit; done; done; exit 1',
  ];
  return shell.runScript(script.join('; ')).status === 0;
}

/**
 * Finds how to run `needs` there, unless the person has said. `saved` is how it ran when the peer was last added.
 * It throws, with what to run there, where it cannot.
 */
export function findFarNeeds(shell: FarShell, given: string | undefined, saved: string | undefined): FarNeeds {
  if (given !== undefined) {
    const { found, said } = identify(shell, given);
    if (found) return found;
    const hint = `On ${shell.name}, run \`needs setup launcher\`. Then add the peer again without --command.`;
    throw new NeedsError(
      'fault',
      `\`${given}\` does not run \`needs\` on ${shell.name}: ${said || 'it printed nothing'}`,
      hint,
    );
  }
  const plain = variablesIn(shell.runScript('echo; /usr/bin/env').stdout);
  const login = variablesIn(shell.runScript('"$SHELL" -l -i -c "echo; /usr/bin/env"', LOGIN_TIMEOUT_MS).stdout);
  const settings = SETTINGS.flatMap((name) =>
    login[name] && login[name] !== plain[name] ? `${name}=${login[name]}` : [],
  );
  const withSettings = (program: string): string =>
    [...(settings.length > 0 ? ['/usr/bin/env', ...settings.map(shellWord)] : []), program].join(' ');
  const launcher = withSettings(`~/${LAUNCHER_IN_HOME}`);
  const found = identify(shell, withSettings('needs')).found ?? identify(shell, launcher).found;
  if (found) return found;
  const written = writeLauncher(shell, login.PATH ?? '') ? identify(shell, launcher).found : undefined;
  const note = `ssh does not find \`needs\` on the PATH of ${shell.name}, so its launcher was written to ~/${dirname(LAUNCHER_IN_HOME)} there.`;
  if (written) return { ...written, notes: [note] };
  const asBefore = saved === undefined ? undefined : identify(shell, saved).found;
  if (asBefore) return asBefore;
  throw new NeedsError(
    'fault',
    `ssh reaches ${shell.name}, but finds no \`needs\` of this release with ${NODE} there.`,
    `On ${shell.name}, run \`npm install -g .\` in a clone if it is not installed, and then \`needs setup launcher\`. Then add the peer again, or name the program with --command.`,
  );
}
