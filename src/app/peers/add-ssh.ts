import { dirname } from 'node:path';
import { NeedsError, orNothing } from '../../domain/errors';
import { isMapping } from '../../domain/shape/values';
import { shellWord } from '../../domain/text/shell-words';
import { formatAddress, parseAddress } from '../../peers/ssh/address';
import {
  HOME_FOLDERS,
  LAUNCHER_IN_HOME,
  OLDEST_NODE,
  SYSTEM_FOLDERS,
  XDG_VARIABLES,
} from '../../system/launcher/launcher';
import { keyFingerprint, setListedKey } from '../../system/state/keys';
import type { Context } from '../context/context';
import { addressOf, isSamePeer } from '../sync/typed-target';
import { ownFingerprint, pairingCommand, publishedKey, publishKey, trustHost } from '../trust/keys';
import { FarShell } from './far-shell';

/** These choose the store, the host's name and its keys. Only a login shell may have them. */
const SETTINGS = ['NEEDS_DIR', 'NEEDS_HOST', 'NEEDS_CONFIG', ...XDG_VARIABLES];
const IN_HOME = HOME_FOLDERS.map((folder) => `"$HOME"/${folder.replaceAll(' ', '" "')}`);
const NODE = `Node ${OLDEST_NODE.join('.')} or later`;
/** A start-up file may wait for ever, or start tmux. */
const LOGIN_TIMEOUT_MS = 15_000;

/** `needs` on an ssh host. */
interface FarNeeds {
  /** The shell text that runs it there. */
  command: string;
  host: string;
  /** The fingerprint of its key. It came through ssh, so nobody who can write to the store has chosen it. */
  fingerprint: string;
  notes: string[];
}

/** The last JSON object in a command's output, which may follow a banner on the same line. */
function jsonIn(output: string): Record<string, unknown> | undefined {
  const starts = [...output.matchAll(/\{".*/g)].map(([text]) => orNothing<unknown>(() => JSON.parse(text)));
  return starts.filter(isMapping).at(-1);
}

const PROBED = ['PATH', ...SETTINGS];
const MARK = 'needs-probe';
/** Ends each value with a NUL, which no banner and no value has. */
const PRINT = `/bin/sh -c ${shellWord(`printf "%s\\0" ${MARK} ${PROBED.map((name) => `"$${name}"`).join(' ')} ${MARK}`)}`;
/** csh takes -l only as its one flag, and its start-up files tell a person's shell by `prompt`. */
const PRINT_AT_LOGIN = `case \${SHELL##*/} in *csh) printf '%s\\n' ${shellWord(PRINT)} | prompt='> ' "$SHELL" -l;; *) "$SHELL" -l -i -c ${shellWord(PRINT)};; esac`;

/** The variables that `script` prints, empty where one is unset. Without them we could only guess at the store. */
function probe(shell: FarShell, script: string): Record<string, string | undefined> {
  const { stdout, stderr, error } = shell.runScript(script, LOGIN_TIMEOUT_MS);
  const values = new RegExp(`${MARK}\0(.*)\0${MARK}\0`, 's').exec(stdout)?.[1]?.split('\0');
  if (values) return Object.fromEntries(PROBED.map((name, at) => [name, values[at]]));
  const cause = error ? `no answer came in ${LOGIN_TIMEOUT_MS / 1000} s` : stderr.trim().split('\n').at(-1);
  throw new NeedsError(
    'fault',
    `The login shell on ${shell.name} did not tell which store \`needs\` uses there: ${cause || 'it ended early'}. Nothing was saved.`,
    "See whether a start-up file there waits, exits or starts another program. Or name the store and the program: --command '/usr/bin/env NEEDS_DIR=/path/to/store needs'.",
  );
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

function errorIn(output: string): string | undefined {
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
function findFarNeeds(shell: FarShell, given: string | undefined, saved: string | undefined): FarNeeds {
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
  const [plain, login] = [probe(shell, PRINT), probe(shell, PRINT_AT_LOGIN)];
  const settings = SETTINGS.filter((name) => login[name] !== plain[name]).map((name) => `${name}=${login[name]}`);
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

export interface SshChoices {
  /** Shell text that runs `needs` on the far host. */
  command?: string | undefined;
  trustBack?: boolean | undefined;
  /** A person is at the terminal, where ssh may ask about a host key or for a password. */
  mayPrompt?: boolean | undefined;
}

/** What this run granted, and what the person should know. */
export interface Granted {
  /** The far host takes the person's word from this one. */
  trustsThisHost: boolean;
  /** This host takes the far one's. */
  trusted: boolean;
  notes: string[];
}

/** Syncs with the peer, and saves it in the config once that has worked. */
export type Sync = (context: Context, target: string) => void;

/** Two machines of one name would overwrite each other's health and sessions. */
function assertOtherName(context: Context, shell: FarShell, far: FarNeeds): void {
  if (far.host !== context.store.host || far.fingerprint === ownFingerprint(context)) return;
  const hint = 'Set `host` in the config of one of them, and add the peer again.';
  throw new NeedsError(
    'fault',
    `${shell.name} and this machine both go by the name ${far.host}. Nothing was saved.`,
    hint,
  );
}

/** A mistyped path would become an empty store, and show "all clear" while agents ask in the real one. */
function assertFolder(shell: FarShell): void {
  const { path } = shell.address;
  if (!path) return;
  const word = path.startsWith('~') ? `"$HOME"/${shellWord(path.slice(2))}` : shellWord(path);
  if (shell.runScript(`[ -d ${word} ]`).status === 0) return;
  const hint = 'Leave the path out for the store that `needs` uses there. For a new store, make the folder first.';
  throw new NeedsError('fault', `${shell.name} has no folder ${path}. Nothing was saved.`, hint);
}

/** Pairs the two hosts. Each checks the other's key in its store against a fingerprint that came through ssh. */
function exchangeTrust(
  context: Context,
  shell: FarShell,
  far: FarNeeds,
  trustBack: boolean,
  sync: () => void,
): Granted {
  const { path } = shell.address;
  const dir = path ? ` ${shellWord(`--dir=${path}`)}` : '';
  const { status, stdout, stderr } = shell.run(`${pairingCommand(context, far.command)}${dir} --json`);
  if (status !== 0) {
    const why = errorIn(stdout) ?? stderr.trim();
    const note = `No trust was granted: ${why} For your word from here to count on ${far.host}, run there: ${pairingCommand(context)}`;
    return { trustsThisHost: false, trusted: false, notes: [note] };
  }
  sync();
  const { publicKey } = publishedKey(context, far.host) ?? {};
  if (publicKey && keyFingerprint(publicKey) === far.fingerprint)
    setListedKey(context.env, 'known', far.host, publicKey);
  if (trustBack) {
    trustHost(context, far.host, far.fingerprint);
    sync();
  }
  const notes = [
    `${far.host} now trusts this host: your rulings, answers and replies from here count there.`,
    trustBack
      ? `This host now trusts ${far.host}: whoever holds its key speaks for you here.`
      : `What you say on ${far.host} does not count here, unless you add it with --trust-back.`,
    `Run \`needs setup\` on ${far.host} too, if you have not: without it, its sessions cannot be checked from here.`,
  ];
  return { trustsThisHost: true, trusted: trustBack, notes };
}

function link(context: Context, shell: FarShell, target: string, choices: SshChoices, sync: Sync): Granted {
  const { address } = shell;
  const targetWith = (command: string | undefined): string =>
    command === undefined ? target : formatAddress({ ...address, command: command === 'needs' ? undefined : command });
  if (!shell.isOffered) {
    sync(context, targetWith(choices.command));
    const note = `${shell.name} gives no shell, so no trust was granted. For your word from here to count on it, run there: ${pairingCommand(context)}`;
    const back = choices.trustBack
      ? ['For your word from there to count here, run `needs trust HOST` with its name.']
      : [];
    return { trustsThisHost: false, trusted: false, notes: [note, ...back] };
  }
  assertFolder(shell);
  const saved = context.config.peers.find((known) => isSamePeer(known, target));
  const far = findFarNeeds(shell, choices.command ?? address.command, saved ? addressOf(saved)?.command : undefined);
  assertOtherName(context, shell, far);
  const syncNow = (): void => sync(context, targetWith(far.command));
  syncNow();
  const outcome = exchangeTrust(context, shell, far, choices.trustBack === true, syncNow);
  return { ...outcome, notes: [...far.notes, ...outcome.notes] };
}

export function addOverSsh(context: Context, target: string, sync: Sync, choices: SshChoices): Granted {
  if (choices.command?.trim() === '')
    throw new NeedsError('usage', '--command is empty.', 'Name `needs` on the other side, or leave the flag out.');
  const shell = new FarShell(context.env, parseAddress(target));
  try {
    shell.connect(choices.mayPrompt === true);
    publishKey(context);
    const outcome = link({ ...context, env: shell.env }, shell, target, choices, sync);
    const note = `ssh had to ask you to log in, and the link never prompts: ${shell.name} stays out of reach until \`ssh-add\` or \`ssh-copy-id\` lets you in without asking.`;
    if (shell.needsPrompt) outcome.notes.push(note);
    return outcome;
  } finally {
    shell.close();
  }
}
