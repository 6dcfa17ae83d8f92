import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import type { Context } from '../../src/app/context/context';
import { openContext } from '../../src/app/startup/open-context';
import { generate, generateEndedSessions } from './generate';

export interface Run {
  args: string[];
  input?: string;
  /** Makes the caller an agent. */
  session?: string;
  /** With no index and no code cache. */
  isCold?: boolean;
  /** Added to the machine's environment. */
  env?: object;
}

export const scratch = mkdtempSync(join(tmpdir(), 'needs-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

export function median(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? Number.NaN;
}

/** With `cpu`, a run's time is what it took of the processors, which a busy machine disturbs far less. */
export const clock = { cpu: false };

/** The whole process, from its start to its end, with a scrubbed environment. */
export function timed(program: string, { args, input = '' }: Run, env: object = {}): { ms: number; stdout: string } {
  const options = { cwd: scratch, env: { HOME: scratch, PATH: '/usr/bin:/bin', ...env }, input, maxBuffer: 2 ** 30 };
  const start = performance.now();
  const { status, stdout, stderr } = clock.cpu
    ? spawnSync('bash', ['--norc', '-c', 'TIMEFORMAT="%3U %3S"; time "$@"', '-', program, ...args], options)
    : spawnSync(program, args, options);
  const ms = performance.now() - start;
  if (status !== 0) throw new Error(`${args.join(' ')} exited with ${status}: ${stderr}`);
  const [, user, system] = /([\d.]+) ([\d.]+)\n$/.exec(String(stderr)) ?? [];
  return { ms: clock.cpu ? 1000 * (Number(user) + Number(system)) : ms, stdout: String(stdout) };
}

export function bareNode(): number {
  return timed(process.execPath, { args: ['-e', '0'] }).ms;
}

export function hookEvent(sessionId: string, name: string): Run {
  const tool = {
    tool_name: 'Bash',
    tool_input: { command: 'npm test' },
    tool_response: { stdout: 'ok\n'.repeat(200) },
  };
  return {
    args: ['hook', 'claude'],
    input: JSON.stringify({ session_id: sessionId, hook_event_name: name, cwd: scratch, ...tool }),
  };
}

/** How many needs and sessions a machine has. */
export interface Size {
  needs: number;
  open: number;
  /** Needs that took their default, which neither the person nor the asker has seen. */
  defaulted?: number;
  ended: number;
  live: number;
}

export const MAIN_CASE: Size = { needs: 100_000, open: 1000, ended: 5000, live: 50 };

/** The same fleet with no history. */
export const NO_HISTORY: Size = { ...MAIN_CASE, needs: MAIN_CASE.open, ended: 0 };

export function tenthOpen(needs: number): Size {
  return { needs, open: needs / 10, ended: 0, live: 10 };
}

export const MANY_DEFAULTS: Size = { ...tenthOpen(10_000), defaulted: 4500 };

function copyFolder(from: string, to: string): void {
  timed('cp', { args: ['-a', from, to] });
}

function generateAt(dir: string, { needs, open, defaulted, ended }: Size): void {
  const unfinished = `${dir}.${process.pid}`;
  mkdirSync(unfinished, { recursive: true });
  const env = { HOME: scratch, NEEDS_HOST: 'desk', NEEDS_DIR: unfinished, NEEDS_SESSION: 'earlier' };
  const context = openContext({ env, cwd: scratch });
  generate(context, needs, open, Date.now(), defaulted);
  generateEndedSessions(context, ended);
  renameSync(unfinished, dir);
}

/** A machine with a generated store, live sessions and a board. */
export class Machine {
  readonly home = mkdtempSync(join(scratch, 'home-'));
  readonly dir = join(this.home, 'store');
  readonly env = { HOME: this.home, NEEDS_HOST: 'desk', NEEDS_DIR: this.dir, CLAUDE_PID: String(process.pid) };
  readonly context: Context;
  private readonly openIds: string[];
  private turn = 0;
  private copy: string | undefined;

  /** The store is a copy of the one in `kept`, which is generated only if it is not there. */
  constructor(
    readonly size: Size,
    private readonly install = '.',
    kept?: string,
  ) {
    if (!kept || !existsSync(kept)) generateAt(kept ?? this.dir, size);
    if (kept) copyFolder(kept, this.dir);
    const files = readdirSync(join(this.dir, 'needs')).sort();
    if (files.length !== size.needs)
      throw new Error(`${kept} has ${files.length} needs, not ${size.needs}. Remove it.`);
    this.openIds = files.slice(size.needs - size.open).map((file) => basename(file, '.yaml'));
    this.context = openContext({ env: { ...this.env, NEEDS_SESSION: 'earlier' }, cwd: scratch });
    for (let number = 0; number < size.live; number++) this.run(hookEvent(`agent-${number}`, 'UserPromptSubmit'));
    for (const key of ['todo', 'progress', 'notes']) this.run({ args: ['board', 'put', key, 'Something to do'] });
  }

  run(run: Run, nodeFlags: string[] = []): ReturnType<typeof timed> {
    const args = [...nodeFlags, resolve(this.install, 'bin/needs.js'), ...run.args];
    const cache = run.isCold ? mkdtempSync(join(this.home, 'cache-')) : undefined;
    return timed(
      process.execPath,
      { ...run, args },
      { ...this.env, NEEDS_SESSION: run.session, XDG_CACHE_HOME: cache, ...run.env },
    );
  }

  openId(): string | undefined {
    return this.openIds[this.turn++ % this.openIds.length];
  }

  /** A second store, which starts as a copy of this one. */
  peer(): string {
    if (!this.copy) {
      this.copy = join(this.home, 'peer');
      copyFolder(this.dir, this.copy);
    }
    return this.copy;
  }

  /** Its time includes the probe, which is too much only for a warm run. */
  probed(run: Run): { ms: number; mib: number } {
    const probe = join(this.home, 'probe.cjs');
    // Linux carries a parent's peak over into its child's rusage, so /proc is asked where there is one.
    const peak = `(fs.existsSync('/proc/self/status') ? /VmHWM:\\s*(\\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1] : process.resourceUsage().maxRSS)`;
    writeFileSync(
      probe,
      `const fs = require('fs'); process.on('exit', () => fs.writeFileSync(__filename + '.kib', String(${peak})));`,
    );
    const { ms } = this.run(run, ['--require', probe]);
    return { ms, mib: Number(readFileSync(`${probe}.kib`, 'utf8')) / 1024 };
  }

  remove(): void {
    rmSync(this.home, { recursive: true, force: true });
  }
}
