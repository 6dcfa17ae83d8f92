import { existsSync, readFileSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import type { Health } from '../../schemas/fleet';
import type { AgentProcess } from '../../schemas/session';
import { errnoOf, orNothing } from '../domain/errors';
import { type Environment, runProgram } from './programs';

export interface ProcessInfo {
  pid: number;
  parent: number;
  startedAt: string;
  isZombie: boolean;
  words: string[];
}

function orEmpty(read: () => string): string {
  return orNothing(read) ?? '';
}

function fromProc(pid: number): ProcessInfo | undefined {
  const stat = orEmpty(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  if (stat === '') return undefined;
  // The program's name comes in brackets, and may hold any character.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const boot = orEmpty(() => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8')).slice(0, 8);
  const words = orEmpty(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8')).split('\0');
  return { pid, parent: Number(fields[1]), startedAt: `${boot}/${fields[19]}`, isZombie: fields[0] === 'Z', words };
}

function fromPs(pid: number, env: Environment): ProcessInfo | undefined {
  const args = ['-o', 'ppid=,stat=,lstart=,args=', '-p', String(pid)];
  const { stdout } = runProgram('/bin/ps', args, { env: { ...env, LC_ALL: 'C', TZ: 'UTC' } });
  const [parent, state, ...rest] = (stdout ?? '').trim().split(/\s+/);
  if (!state) return undefined;
  return {
    pid,
    parent: Number(parent),
    startedAt: rest.slice(0, 5).join(' '),
    isZombie: state[0] === 'Z',
    words: rest.slice(5),
  };
}

function processInfo(pid: number, env: Environment): ProcessInfo | undefined {
  return existsSync('/proc/self/stat') ? fromProc(pid) : fromPs(pid, env);
}

function ownNamespace(): string {
  return orEmpty(() => readlinkSync('/proc/self/ns/pid'));
}

export function agentProcessOf(pid: number, env: Environment): AgentProcess {
  return { pid, startedAt: processInfo(pid, env)?.startedAt ?? '', namespace: ownNamespace() };
}

/** A shell that runs one command, or a wrapper, comes and goes with the command that it runs. */
function isGoBetween({ words: [program = '', ...args] }: ProcessInfo): boolean {
  const name = basename(program).replace(/^-/, '');
  if (/^(env|timeout|nice|npx|npm)\b/.test(name)) return true;
  return /^(ba|da|z|k|fi|a)?sh$/.test(name) && args.slice(0, 3).some((arg) => /^-\w*c\w*$/.test(arg));
}

/** The nearest ancestor that outlasts this command. */
export function callingProcess(env: Environment): ProcessInfo | undefined {
  let info = processInfo(process.ppid, env);
  while (info && isGoBetween(info)) info = processInfo(info.parent, env);
  return info && info.pid > 1 ? info : undefined;
}

function isGone(pid: number): boolean {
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
  // A sandbox can hide the boot id, the part before the slash. That makes no process another.
  if (info.startedAt.startsWith('/') !== startedAt.startsWith('/')) return 'unknown';
  return info.startedAt === startedAt && !info.isZombie ? 'alive' : 'dead';
}
