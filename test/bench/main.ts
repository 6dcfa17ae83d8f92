// npm run bench -- [--sizes 0,1000,10000,100000] [--runs 15] [--only TEXT]

import { parseArgs } from 'node:util';
import { measureAnswer } from './answer';
import { bareNode, Machine, median } from './harness';
import { ROWS, type Row } from './rows';
import { taskwarrior, taskwarriorVersion } from './taskwarrior';

const LIMITS_HOLD_AT = 10_000;
const MEMORY_LIMIT_MIB = 150;
const COLD_RUNS = 3;

const { values } = parseArgs({
  options: { sizes: { type: 'string' }, runs: { type: 'string' }, only: { type: 'string' } },
});
const sizes = (values.sizes ?? '0,1000,10000,100000').split(',').map(Number);
const runs = Number(values.runs ?? 21);
if (![...sizes, runs].every(Number.isInteger) || runs < 1) throw new Error('--sizes and --runs take counts.');
const rows = ROWS.filter(({ name }) => name.includes(values.only ?? ''));
const peerVersion = taskwarriorVersion()?.startsWith('2.') ? taskwarriorVersion() : undefined;

interface Figures {
  ms: number;
  /** Each run over the `node -e 0` just before it, as a machine's speed drifts within seconds. */
  times: number;
  mib: number;
  cold: { ms: number; mib: number } | undefined;
  peerMs: number | undefined;
}

function measureCold(machine: Machine, row: Row): Figures['cold'] {
  const samples = Array.from({ length: COLD_RUNS }, () => machine.probed({ ...row.prepare(machine), isCold: true }));
  return { ms: median(samples.map(({ ms }) => ms)), mib: Math.max(...samples.map(({ mib }) => mib)) };
}

function measure(machine: Machine, row: Row, peer: (() => number) | undefined): Figures {
  const rounds = machine.size > LIMITS_HOLD_AT ? Math.min(runs, 3) : runs;
  // Once untimed, to fill the index and the code cache.
  machine.run(row.prepare(machine));
  const samples = Array.from({ length: rounds }, () => {
    const run = row.prepare(machine);
    return { bare: bareNode(), ms: machine.run(run).ms, peer: peer?.() ?? 0 };
  });
  const ms = median(samples.map((sample) => sample.ms));
  return {
    ms,
    times: median(samples.map((sample) => sample.ms / sample.bare)),
    mib: machine.probed(row.prepare(machine)).mib,
    cold: row.isColdAsList ? undefined : measureCold(machine, row),
    peerMs: peer && median(samples.map((sample) => sample.peer)),
  };
}

const results = new Map<number, Map<Row, Figures>>();
for (const size of sizes) {
  console.error(`Measuring ${size} needs…`);
  const machine = new Machine(size);
  const peer = peerVersion ? taskwarrior(size) : {};
  results.set(size, new Map(rows.map((row) => [row, measure(machine, row, peer[row.name])])));
  machine.remove();
}

function table(title: string, headings: string[], cells: (row: Row) => string[]): void {
  const lines = [
    ['Command', ...headings],
    ['---', ...headings.map(() => '---')],
    ...rows.map((row) => [row.name, ...cells(row)]),
  ];
  console.log(`\n${title}\n\n${lines.map((line) => `| ${line.join(' | ')} |`).join('\n')}`);
}

function against(value: number, limit: number, digits = 2): string {
  return `${value.toFixed(digits)} (${value <= limit ? 'limit' : 'MISSES'} ${limit})`;
}

const at = (size: number, row: Row): Figures | undefined => results.get(size)?.get(row);
const whole = (value: number | undefined): string => value?.toFixed(0) ?? '';
const bySize = (cell: (figures: Figures) => string) => (row: Row) =>
  sizes.map((size) => cell(at(size, row) as Figures));

console.log(
  `Node ${process.version}; \`node -e 0\` takes ${median(Array.from({ length: 21 }, bareNode)).toFixed(0)} ms.`,
);
if (results.has(LIMITS_HOLD_AT)) {
  const headings = [
    'ms',
    'Times `node -e 0`',
    'Times an empty store',
    'Peak MiB',
    `Taskwarrior ${peerVersion ?? '(not installed)'}, ms`,
  ];
  table('Against the limits, on 10,000 needs:', headings, (row) => {
    const { ms, times, mib, peerMs } = at(LIMITS_HOLD_AT, row) as Figures;
    const empty = at(0, row);
    const growth = row.emptyLimit && empty ? against(times / empty.times, row.emptyLimit) : '';
    return [whole(ms), against(times, row.limit), growth, against(mib, MEMORY_LIMIT_MIB, 0), whole(peerMs)];
  });
}
const headings = sizes.map((size) => size.toLocaleString('en'));
const peerPart = (ms: number | undefined): string => (ms === undefined ? '' : ` (${whole(ms)})`);
table(
  "Warm, by needs in the store: ms / peak MiB (Taskwarrior's ms)",
  headings,
  bySize(({ ms, mib, peerMs }) => `${whole(ms)} / ${whole(mib)}${peerPart(peerMs)}`),
);
table(
  'With no cache: ms / peak MiB',
  headings,
  bySize(({ cold }) => (cold ? `${whole(cold.ms)} / ${whole(cold.mib)}` : 'as `list`')),
);

if ('answer'.includes(values.only ?? '')) {
  const machine = new Machine(Math.min(Math.max(...sizes), LIMITS_HOLD_AT));
  measureAnswer(machine, runs).then(({ ms, mib }) => {
    console.log(`\nFrom \`needs answer\` to the hook's exit, ms: ${against(ms, 100, 0)}.`);
    console.log(`The waiting hook, MiB: ${against(mib, 50, 0)}.`);
    machine.remove();
  });
}
