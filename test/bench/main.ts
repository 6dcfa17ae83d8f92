import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { openContext } from '../../src/app/context';
import { generate } from './generate';
import { ROWS, type Row, type Run, type Target } from './rows';

const MEMORY_LIMIT_MIB = 150;
const { values } = parseArgs({ options: { needs: { type: 'string' }, runs: { type: 'string' } } });
const total = Number(values.needs ?? 10_000);
const runs = Number(values.runs ?? 21);
if (![total, runs].every((n) => Number.isInteger(n) && n > 0)) throw new Error('--needs and --runs take a count.');

const home = mkdtempSync(join(tmpdir(), 'needs-bench-'));
process.on('exit', () => rmSync(home, { recursive: true, force: true }));
const env = { HOME: home, PATH: '/usr/bin:/bin', NEEDS_HOST: 'desk' };

function node({ args, input = '', session }: Run): { ms: number; stdout: string } {
  const options = { cwd: home, env: { ...env, NEEDS_SESSION: session }, input, maxBuffer: 2 ** 28 };
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
  const ms = performance.now() - start;
  if (status !== 0) throw new Error(`${args.join(' ')} exited with ${status}: ${stderr}`);
  return { ms, stdout: String(stdout) };
}

function needs(dir: string, run: Run, nodeFlags: string[] = []): ReturnType<typeof node> {
  return node({ ...run, args: [...nodeFlags, resolve('bin/needs.js'), '--dir', dir, ...run.args] });
}

function target(size: number): Target {
  const dir = join(mkdtempSync(join(home, 'store-')), 'store');
  mkdirSync(dir);
  const context = openContext({ env: { ...env, NEEDS_SESSION: 'earlier' }, cwd: home, dir });
  const ids = generate(context, size, Math.ceil(size / 10));
  let turn = 0;
  return { dir, needs: (run) => needs(dir, run).stdout, openId: () => ids[turn++ % ids.length] ?? '' };
}

function median(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? Number.NaN;
}

/** In a run of its own, so that the probe is not timed. */
function peakMiB(row: Row, on: Target): number {
  const probe = join(home, 'probe.cjs');
  const write = "require('fs').writeFileSync(__filename + '.kib', String(process.resourceUsage().maxRSS))";
  writeFileSync(probe, `process.on('exit', () => ${write});`);
  needs(on.dir, row.prepare(on), ['--require', probe]);
  return Number(readFileSync(`${probe}.kib`, 'utf8')) / 1024;
}

function verdict(value: number, limit: number): string {
  return `${value.toFixed(2)} (at most ${limit}: ${value <= limit ? 'holds' : 'MISSED'})`;
}

const full = target(total);
const time = (row: Row, on: Target): number => needs(on.dir, row.prepare(on)).ms;
const samples = ROWS.map((row) => ({ row, onFull: [] as number[], onEmpty: [] as number[] }));
const bare: number[] = [];
// One round untimed, to fill the index and the code cache.
for (const row of ROWS) time(row, full);
for (let round = 0; round < runs; round++) {
  for (const { row, onFull, onEmpty } of samples) {
    bare.push(node({ args: ['-e', '0'] }).ms);
    onFull.push(time(row, full));
    if (row.emptyLimit) onEmpty.push(time(row, target(0)));
  }
}

console.log(`${total} needs, ${runs} runs, Node ${process.version}; node -e 0 takes ${median(bare).toFixed(1)} ms\n`);
console.log('| Command | ms | Times node -e 0 | Times an empty store | Peak MiB |\n|---|---|---|---|---|');
for (const { row, onFull, onEmpty } of samples) {
  const ms = median(onFull);
  const growth = row.emptyLimit ? verdict(ms / median(onEmpty), row.emptyLimit) : '';
  const memory = verdict(peakMiB(row, full), MEMORY_LIMIT_MIB);
  console.log(`| ${[row.name, ms.toFixed(1), verdict(ms / median(bare), row.limit), growth, memory].join(' | ')} |`);
}
