import { readdirSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { CLIENTS } from '../../clients/all';
import { errnoOf, NeedsError, orNothing } from '../../domain/errors';
import { by } from '../../domain/order';
import { shellWord, wordsOf } from '../../domain/text/shell-words';
import { carrierOf } from '../../peers/peer';
import { removeIfThere } from '../../system/files/atomic-write';
import { expandPath } from '../../system/files/places';
import { writeAllOrNone } from '../../system/files/write-work-files';
import {
  argvOf,
  commandOf,
  type Invocation,
  invocationIn,
  invocationOf,
  launcherPath,
  launcherWrites,
  oneLine,
  ownInvocation,
} from '../../system/launcher/launcher';
import {
  type Environment,
  findProgram,
  pathFolders,
  type RunResult,
  runProgram,
  whyFailed,
} from '../../system/programs/run';
import { launchd, type ServiceManager, systemd, UNIT_MARKER, type Unit } from '../../system/services/managers';
import {
  actionOf,
  backupOf,
  type FileChange,
  type FileEdit,
  installEdits,
  invalid,
  readUserFile,
  removeEdits,
  setupStateFile,
} from '../../system/settings/user-file';
import type { ContextOptions } from '../context/context';
import { openContext } from '../startup/open-context';
import type { Fragment, Outcome, SetupOptions } from './target';

// The two ways to run `needs tick` each minute: cron, and a service of launchd or systemd.

/** Without these, `tick` cannot wake a session, see its status and its pane, or clear its notice. */
export const SESSION_PROGRAMS = [...CLIENTS.map(({ name }) => name), 'tmux', 'terminal-notifier'];
const SYSTEM_FOLDERS = ['/usr/local/bin', '/usr/bin', '/bin'];

/** Every folder of the PATH that has anything in it: the person's ssh and git settings may name any program. */
function searchPathFor({ PATH, VIRTUAL_ENV }: Environment): string {
  const isUseful = (folder: string): boolean =>
    SYSTEM_FOLDERS.includes(folder) || Boolean(orNothing(() => readdirSync(folder).length));
  // An agent can write a project's own folders, so they go last, where they cannot replace `git` or `ssh`.
  const isProjects = (folder: string): boolean =>
    folder.endsWith('/node_modules/.bin') || dirname(folder) === VIRTUAL_ENV;
  const folders = [...new Set(pathFolders(PATH))].filter(isUseful).sort(by((folder) => Number(isProjects(folder))));
  return (folders.length > 0 ? folders : SYSTEM_FOLDERS).join(delimiter);
}

/** How a scheduler runs `needs`: it passes on next to none of the person's environment. */
function unattendedInvocation(options: ContextOptions): Invocation {
  const { env, cwd } = options;
  const own = ownInvocation(options);
  const variables: Record<string, string> = { PATH: searchPathFor(env), ...own.variables };
  for (const name of CLIENTS.flatMap(({ homeVariable }) => homeVariable ?? [])) {
    if (env[name]) variables[name] = expandPath(env[name], cwd, env);
  }
  for (const name of ['NEEDS_SSH', 'GIT_SSH', 'GIT_SSH_COMMAND']) if (env[name]) variables[name] = env[name];
  return { ...own, variables };
}

/** Says that `scheduler` lacks the provider's key, where one is needed, and `how` to give it. */
function keyNotes(options: ContextOptions, scheduler: string, how: string): string[] {
  const { provider, keyEnv } = openContext(options).config.turnCheck;
  if (!keyEnv || (provider !== 'chat' && provider !== 'evaluate')) return [];
  return [
    `${scheduler} does not get ${keyEnv}, and no key is written for you. To let \`tick\` sort waits, set it with \`${how}\`.`,
  ];
}

/** macOS may ask the person before it lets `crontab` write. */
const TIMEOUT_MS = 60_000;
/** How Vixie cron, cronie and BusyBox say that there is none yet. */
const NO_CRONTAB = /no crontab|can't open .*No such file|^$/i;

function crontab(args: string[], env: Environment, input?: string): RunResult {
  const result = runProgram('crontab', args, { env: { ...env, LC_ALL: 'C' }, input, timeoutMs: TIMEOUT_MS });
  if (errnoOf(result.error) !== 'ENOENT') return result;
  const hint = 'Install cron, or have another scheduler run the command in `needs setup cron --print` each minute.';
  throw new NeedsError('fault', 'There is no `crontab` program on the PATH.', hint);
}

function failure(what: string, result: RunResult): NeedsError {
  const hint = 'Nothing was changed. `needs setup cron --print` shows the line, to add with `crontab -e`.';
  return new NeedsError('fault', `The crontab cannot be ${what}: ${whyFailed(result)}`, hint);
}

/** The user's crontab; nothing where they have none. One that could not be read must never pass for empty. */
function readCrontab(env: Environment): string | undefined {
  const result = crontab(['-l'], env);
  if (result.status === 1 && result.stdout === '' && NO_CRONTAB.test(result.stderr.trim())) return undefined;
  if (result.status !== 0) throw failure('read', result);
  if (result.stdout.includes('\ufffd')) throw failure('read', { ...result, stderr: 'it is not UTF-8 text' });
  return result.stdout;
}

const MACOS_NOTE =
  'On macOS, cron may not read Documents, Desktop or cloud folders. `needs setup service` takes its place.';
const SCHEDULE = '* * * * *';
/** cron would mail any output each minute. `needs doctor` tells of failures instead. */
const ENDING = ' >/dev/null 2>&1 # added by needs setup';
/** Vixie cron and its heirs cut off or refuse a longer command. */
const MAX_LINE_BYTES = 999;

/**
 * Most crons end a command at a bare `%`, and BusyBox's leaves an escaped one to the shell, so it goes outside the
 * quotes. Some halve two backslashes, so each goes back inside the quotes, where an empty quote keeps them apart.
 */
function forCron(command: string): string {
  return command
    .replaceAll("'\\\\'", '\\')
    .replace(/\\(?=\\)/g, "\\''")
    .replaceAll('%', "'\\%'");
}

/** The script for a command that is too long for the crontab. */
function scriptFile(env: Environment): string {
  return join(dirname(launcherPath(env)), 'tick');
}

function lineOf(command: string): string {
  return `${SCHEDULE} ${forCron(oneLine(command))}${ENDING}\n`;
}

function tickEntry(options: ContextOptions): { line: string; script?: Fragment } {
  const fits = (line: string): boolean => Buffer.byteLength(line) <= MAX_LINE_BYTES;
  const command = commandOf(unattendedInvocation(options), ['tick']);
  if (fits(lineOf(command))) return { line: lineOf(command) };
  const file = scriptFile(options.env);
  const line = lineOf(`/bin/sh ${shellWord(file)}`);
  if (fits(line)) return { line, script: { file, text: `exec ${command}\n` } };
  const message = `The cron line would be over ${MAX_LINE_BYTES} characters, since the home folder's path is so long.`;
  throw new NeedsError('usage', message, 'Run `needs setup service` instead.');
}

function linesOf(crontab: string | undefined): string[] {
  return crontab ? crontab.replace(/\n?$/, '\n').split(/(?<=\n)/) : [];
}

/** A line that the user has commented out is theirs. */
function isOurs(line: string): boolean {
  return line.trimEnd().endsWith(ENDING) && !line.trimStart().startsWith('#');
}

export function tickInvocation(env: Environment): Invocation | undefined {
  const line = linesOf(readCrontab(env)).find(isOurs)?.trim().slice(0, -ENDING.length);
  const command = line?.replace(/^(\S+\s+){5}/, '') ?? '';
  if (wordsOf(command)?.[1] !== scriptFile(env)) return invocationIn(command);
  return invocationIn(readUserFile(scriptFile(env)).text.replace(/^exec /, ''));
}

/** An empty `line` takes ours out. */
function setLine(env: Environment, line: string, dryRun: boolean): FileChange[] {
  const before = readCrontab(env);
  const lines = linesOf(before);
  const at = lines.some(isOurs) ? lines.findIndex(isOurs) : lines.length;
  const others = lines.filter((each) => !isOurs(each));
  const after = others.toSpliced(at, 0, line).join('');
  const action = after === lines.join('') ? 'unchanged' : actionOf(before, after);
  if (action === 'unchanged' || dryRun) return [{ file: 'crontab', action, backup: null }];
  const backup = before ? backupOf(setupStateFile(env, 'crontab'), Buffer.from(before)) : undefined;
  if (backup) writeAllOrNone([backup]);
  const written = crontab(['-'], env, after);
  if (written.status !== 0) throw failure('written', written);
  return [{ file: 'crontab', action, backup: backup?.path ?? null }];
}

export function setUpCron(options: ContextOptions, { remove, print = false }: SetupOptions): Outcome {
  const { env } = options;
  if (remove) {
    const changes = setLine(env, '', print);
    if (!print) removeIfThere(scriptFile(env));
    return { changes };
  }
  const { line, script } = tickEntry(options);
  if (print) return { fragments: [{ file: 'crontab', text: line }, ...(script ? [script] : [])] };
  const scripts = script ? [{ path: script.file, bytes: Buffer.from(script.text), mode: 0o600 }] : [];
  writeAllOrNone([...launcherWrites(env), ...scripts]);
  const notes = keyNotes(options, 'cron', 'crontab -e');
  if (process.platform === 'darwin') notes.push(MACOS_NOTE);
  return { changes: setLine(env, line, false), notes };
}

/** Each runs the `needs` command of its name. */
export const TICK_UNIT: Unit = { name: 'tick', description: "The minute's upkeep of needs", isTimed: true };
export const LINK_UNIT: Unit = { name: 'link', description: 'Keeps the peers of needs in step', isTimed: false };
const UNITS = [TICK_UNIT, LINK_UNIT];

export function serviceManager(env: Environment): ServiceManager {
  const hasOnlyLaunchd = findProgram('launchctl', env.PATH) && !findProgram('systemctl', env.PATH);
  return process.platform === 'darwin' || hasOnlyLaunchd ? launchd(env) : systemd(env);
}

/** What an installed unit runs; nothing where one of its files is missing. */
export function unitInvocation(manager: ServiceManager, unit: Unit): Invocation | undefined {
  const texts = manager.files(unit).map(({ file }) => readUserFile(file).text);
  return texts.includes('') ? undefined : invocationOf(manager.wordsIn(texts[0] ?? ''));
}

function unitFiles(options: ContextOptions, manager: ServiceManager, units: Unit[]): Fragment[] {
  const own = unattendedInvocation(options);
  return units.flatMap((unit) => {
    const argv = argvOf(own, [unit.name, ...(unit.args ?? [])]);
    oneLine([...Object.values(own.variables), ...argv].join(' '));
    return manager.files(unit, own.variables, argv);
  });
}

/** The backup goes to the state folder, as the manager would load one that lay beside the unit. */
function editOf(env: Environment, path: string, text: string | undefined): FileEdit {
  return { file: readUserFile(path), text, backupAs: setupStateFile(env, basename(path)) };
}

const isOurUnit = ({ file }: FileEdit): boolean => file.text === '' || file.text.includes(UNIT_MARKER);

/** Installs and starts these units, or stops them and takes them out. */
export function setUpUnits(options: ContextOptions, units: Unit[], { remove, print = false }: SetupOptions): Outcome {
  const { env } = options;
  const manager = serviceManager(env);
  if (print && !remove) return { fragments: unitFiles(options, manager, units) };
  if (!remove && !findProgram(manager.program, env.PATH))
    throw new NeedsError('fault', `There is no \`${manager.program}\` program on the PATH.`, 'Run `needs setup cron`.');
  const present = units.flatMap((unit) => manager.files(unit)).map(({ file }) => editOf(env, file, undefined));
  const removals = present.filter(isOurUnit);
  if (remove) {
    const isDue = !print && removals.some(({ file }) => file.bytes);
    if (isDue) for (const unit of units) manager.stop(unit);
    const changes = removeEdits(env, removals, print);
    if (isDue) manager.forget?.();
    return { changes };
  }
  const edits = unitFiles(options, manager, units).map(({ file, text }) => editOf(env, file, text));
  const theirs = present.find((edit) => !isOurUnit(edit));
  if (theirs) throw invalid(theirs.file.path, 'it is not ours', 'Move it away.');
  const changes = installEdits(env, edits, removals, launcherWrites(env));
  for (const unit of units) manager.start(unit);
  return { changes, notes: [manager.note] };
}

export function setUpService(options: ContextOptions, choices: SetupOptions): Outcome {
  const { env } = options;
  const outcome = setUpUnits(options, UNITS, choices);
  if (choices.remove || choices.print) return outcome;
  const manager = serviceManager(env);
  const notes = [...(outcome.notes ?? []), ...keyNotes(options, 'The service', manager.setVariable)];
  if (env.SSH_AUTH_SOCK && openContext(options).config.peers.some((peer) => carrierOf(peer) !== 'directory'))
    notes.push(
      `If \`needs peer list\` shows that ssh is denied, give the service SSH_AUTH_SOCK with \`${manager.setVariable}\`.`,
    );
  if (orNothing(() => tickInvocation(env)))
    notes.push('cron runs `needs tick` too. `needs setup cron --remove` takes that line out.');
  return { ...outcome, notes };
}
