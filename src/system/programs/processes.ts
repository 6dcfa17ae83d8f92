import { existsSync, fstatSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import type { Health } from '../../../schemas/fleet';
import type { AgentProcess } from '../../../schemas/session';
import { errnoOf, orNothing } from '../../domain/errors';
import { type Environment, runProgram } from './run';

export interface ProcessInfo {
  pid: number;
  parent: number;
  /** Its process group. */
  group: number;
  startedAt: string;
  isZombie: boolean;
  words: string[];
}

const readProc = (name: string): string => orNothing(() => readFileSync(`/proc/${name}`, 'utf8')) ?? '';
const procLink = (name: string): string => orNothing(() => readlinkSync(`/proc/${name}`)) ?? '';

/** For what cannot change while this process runs, and is asked once for each session. */
function kept<T>(read: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= read());
}

const bootId = kept(() => readProc('sys/kernel/random/boot_id').slice(0, 8));
const hasProc = kept(() => existsSync('/proc/self/stat'));
export const ownNamespace = kept(() => procLink('self/ns/pid'));

function fromProc(pid: number): ProcessInfo | undefined {
  const stat = readProc(`${pid}/stat`);
  if (stat === '') return undefined;
  // The program's name comes in brackets, and may contain any character.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const words = kept(() => readProc(`${pid}/cmdline`).split('\0'));
  return {
    pid,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    startedAt: `${bootId()}/${fields[19]}`,
    isZombie: fields[0] === 'Z',
    get words() {
      return words();
    },
  };
}

const PS_COLUMNS = 'pid=,ppid=,pgid=,stat=,lstart=';
/** The pid, the parent, the group, the state, the five words of the start time, and the command line. */
const PS_ROW = /^(\d+)\s+(\d+)\s+(\d+)\s+(\S+)\s+((?:\S+\s+){4}\S+)\s*(.*)$/s;
const MOST_SPACES = 12;

/** The longest start of the text that is the whole path of a file; else its first word. */
function firstWordOf(text: string): string {
  const pieces = text.split(' ', MOST_SPACES + 1);
  const starts = text.startsWith('/') ? pieces.map((_, at) => pieces.slice(0, pieces.length - at).join(' ')) : [];
  return starts.find((path) => orNothing(() => statSync(path).isFile())) ?? pieces[0] ?? '';
}

/** `ps` joins the arguments with spaces, so only the disk can tell where the program's path ends, and its script's. */
export function wordsOfCommandLine(line: string): string[] {
  const program = firstWordOf(line);
  const args = line.slice(program.length).trimStart();
  const script = firstWordOf(args);
  return [program, script, ...args.slice(script.length).split(/\s+/)].filter((word) => word !== '');
}

function ps(args: string[], env: Environment): string {
  return runProgram('/bin/ps', args, { env: { ...env, LC_ALL: 'C', TZ: 'UTC' } }).stdout ?? '';
}

function fromPs(row: string): ProcessInfo | undefined {
  const [, pid, parent, group, state, started = '', line = ''] = PS_ROW.exec(row.trim()) ?? [];
  if (!state) return undefined;
  return {
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    startedAt: started.replace(/\s+/g, ' '),
    isZombie: state[0] === 'Z',
    words: wordsOfCommandLine(line),
  };
}

export function processInfo(pid: number, env: Environment): ProcessInfo | undefined {
  return hasProc() ? fromProc(pid) : fromPs(ps(['-ww', '-o', `${PS_COLUMNS},args=`, '-p', String(pid)], env));
}

/** Without /proc, an argument that has a space in it reads as several words. */
export function areWordsExact(): boolean {
  return hasProc();
}

/** Differs inside a container or a sandbox that has a view of the files of its own. */
export function mountNamespace(): string {
  return procLink('self/ns/mnt');
}

export function agentProcessOf(pid: number, env: Environment): AgentProcess {
  return { pid, startedAt: processInfo(pid, env)?.startedAt ?? '', namespace: ownNamespace() };
}

const WRAPPER = /^(env|timeout|nice|npx|npm)\b/;
const SHELL = /^((ba|da|z|k|mk|fi|a|c|tc|pw)?sh|nu|elvish)$/;

function programOf({ words: [program = ''] }: ProcessInfo): string {
  return basename(program).replace(/^-/, '');
}

export function isShell(info: ProcessInfo): boolean {
  return SHELL.test(programOf(info));
}

export function isShellOrWrapper(info: ProcessInfo): boolean {
  return WRAPPER.test(programOf(info)) || isShell(info);
}

const HOST_OF_SHELLS = /^(tmux|screen|zellij|sshd|login|systemd|launchd)\b/i;
const TAKES_VALUE = /^(--rcfile|--init-file|--init-command|--execute|-[oOC])$/;

/** A shell at its prompt, or a program that runs such shells. */
export function runsPersonsCommands(info: ProcessInfo): boolean {
  if (info.pid <= 1 || HOST_OF_SHELLS.test(programOf(info))) return true;
  const { words } = info;
  const hasScript = words.some((word, at) => at > 0 && /^[^-]/.test(word) && !TAKES_VALUE.test(words[at - 1] ?? ''));
  if (!isShell(info) || hasScript) return false;
  return !hasProc() || /^\/dev\/(pts|tty|console)/.test(procLink(`${info.pid}/fd/0`));
}

/** A shell that runs one command, or a wrapper, comes and goes with the command that it runs. */
function isGoBetween(info: ProcessInfo): boolean {
  if (WRAPPER.test(programOf(info))) return true;
  return isShell(info) && info.words.slice(1, 4).some((arg) => /^-\w*c\w*$/.test(arg));
}

/** Nearest first, as far up as can be seen. Each is looked up only when it is asked for. */
export function* ancestors(env: Environment): Generator<ProcessInfo> {
  let info = processInfo(process.ppid, env);
  while (info) {
    yield info;
    info = info.parent > 0 ? processInfo(info.parent, env) : undefined;
  }
}

/** This process and then its ancestors, as a session's record would name each. */
export function* lineage(env: Environment): Generator<AgentProcess> {
  // One `ps` for every process costs less than one for each ancestor.
  const all = hasProc() ? undefined : ps(['-A', '-o', PS_COLUMNS], env).split('\n').map(fromPs);
  for (let { pid } = process; pid > 0; ) {
    const found = all ? all.find((each) => each?.pid === pid) : fromProc(pid);
    if (!found) return;
    yield { pid, startedAt: found.startedAt, namespace: ownNamespace() };
    pid = found.parent;
  }
}

/** The nearest ancestor that outlasts this command. */
export function callingProcess(env: Environment): ProcessInfo | undefined {
  for (const info of ancestors(env)) {
    if (!isGoBetween(info)) return info.pid > 1 ? info : undefined;
  }
  return undefined;
}

/** What a process was started with. Nothing where there is no /proc, or a new process title has overwritten it. */
export function environmentOf(pid: number): Environment | undefined {
  const entries = readProc(`${pid}/environ`).split('\0');
  const pairs = entries.filter((entry) => entry.includes('=')).map((entry) => entry.split(/=(.*)/s, 2));
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}

/** As `environmentOf`, for only the variables that place the state folder. Every command asks this of each ancestor. */
export function homeVariablesOf(pid: number): Environment {
  const entries = `\0${readProc(`${pid}/environ`)}`;
  const value = (name: string): string | undefined => entries.split(`\0${name}=`, 2)[1]?.split('\0', 1)[0];
  return { HOME: value('HOME'), XDG_STATE_HOME: value('XDG_STATE_HOME') };
}

export function isTerminal(descriptor: number): boolean {
  // Loading `tty` loads the network stack, which a pipe or a file need not pay for.
  const isDevice = orNothing(() => fstatSync(descriptor).isCharacterDevice());
  return isDevice === true && (require('node:tty') as typeof import('node:tty')).isatty(descriptor);
}

/** Any of the three streams will do, as the person may pipe the others. */
export function hasTerminal(): boolean {
  return [0, 1, 2].some(isTerminal);
}

export function isGone(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return errnoOf(error) === 'ESRCH';
  }
}

/** "Could not look" is `unknown`, never `dead`. */
export function healthOfProcess({ pid, startedAt, namespace }: AgentProcess, env: Environment): Health {
  if (pid < 1 || namespace !== ownNamespace()) return 'unknown';
  const info = processInfo(pid, env);
  if (!info) return isGone(pid) ? 'dead' : 'unknown';
  if (startedAt === '') return 'unknown';
  // A sandbox can hide the boot id, the part before the slash. The start times then differ even for the same process.
  if (info.startedAt.startsWith('/') !== startedAt.startsWith('/')) return 'unknown';
  return info.startedAt === startedAt && !info.isZombie ? 'alive' : 'dead';
}
