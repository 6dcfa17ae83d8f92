// npm run bench -- [--keep FOLDER] [--runs 21] [--only PATTERN] [--build FOLDER] [--cpu]

import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { measureAnswer } from './answer';
import { bareNode, clock, MAIN_CASE, MANY_DEFAULTS, Machine, median, NO_HISTORY } from './harness';
import { DEFAULTS_ROWS, ROWS, type Row } from './rows';
import { taskwarrior, taskwarriorVersion } from './taskwarrior';

const MEMORY_LIMIT_MIB = 100;
const NO_CACHE_LIMIT_MS: Record<string, number> = { '`add`': 1000, '`list`': 15_000 };
/** Some of its commands take seconds. */
const TASKWARRIOR_RUNS = 3;

const { values } = parseArgs({
  options: {
    keep: { type: 'string' },
    runs: { type: 'string' },
    only: { type: 'string' },
    build: { type: 'string' },
    cpu: { type: 'boolean' },
  },
});
const runs = Number(values.runs ?? 21);
if (!Number.isInteger(runs) || runs < 1) throw new Error('--runs takes a count.');
const isWanted = (name: string): boolean => new RegExp(values.only ?? '').test(name);
clock.cpu = values.cpu === true;
const peerVersion = taskwarriorVersion()?.startsWith('2.') ? taskwarriorVersion() : undefined;

interface Figures {
  ms: number;
  /** Each run over the `node -e 0` just before it, as a machine's speed drifts within seconds. */
  times: number;
  mib: number;
}

function measure(machine: Machine, row: Row): Figures {
  // Once untimed, to fill the index and the code cache.
  machine.run(row.prepare(machine));
  const samples = Array.from({ length: runs }, () => {
    const run = row.prepare(machine);
    return { bare: bareNode(), ms: machine.run(run).ms };
  });
  return {
    ms: median(samples.map(({ ms }) => ms)),
    times: median(samples.map(({ ms, bare }) => ms / bare)),
    mib: machine.probed(row.prepare(machine)).mib,
  };
}

function against(value: number, limit: number, digits = 2): string {
  return `${value.toFixed(digits)} (${value <= limit ? 'limit' : 'MISSES'} ${limit})`;
}

function printRow(cells: string[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

function startTable(title: string, headings: string[]): void {
  console.log(`\n${title}\n`);
  printRow(headings);
  printRow(headings.map(() => '---'));
}

console.error('Making the stores…');
const main = new Machine(MAIN_CASE, values.build, values.keep && resolve(values.keep));
const young = new Machine(NO_HISTORY, values.build);
const peer = peerVersion ? taskwarrior(MAIN_CASE) : {};
// As on a machine that is set up, where it runs each minute.
const tick = (): unknown => [main, young].map((machine) => machine.run({ args: ['tick'] }));

console.log(
  `Node ${process.version}; \`node -e 0\` takes ${median(Array.from({ length: 21 }, bareNode)).toFixed(0)} ms.`,
);
startTable('On the main case:', [
  'Command',
  'ms',
  'Times `node -e 0`',
  'The same with no history',
  'Peak MiB',
  `Taskwarrior ${peerVersion ?? '(not installed)'}, ms`,
]);
for (const row of ROWS.filter(({ name }) => isWanted(name))) {
  tick();
  const { ms, times, mib } = measure(main, row);
  const task = peer[row.name];
  printRow([
    row.name,
    ms.toFixed(0),
    against(times, row.limit),
    measure(young, row).times.toFixed(2),
    against(mib, MEMORY_LIMIT_MIB, 0),
    task ? median(Array.from({ length: TASKWARRIOR_RUNS }, task)).toFixed(0) : '',
  ]);
}

if (DEFAULTS_ROWS.some(({ name }) => isWanted(name))) {
  startTable('On 10,000 needs:', ['Command', 'ms', 'Times `node -e 0`', 'Peak MiB']);
  const machine = new Machine(MANY_DEFAULTS, values.build);
  for (const row of DEFAULTS_ROWS.filter(({ name }) => isWanted(name))) {
    machine.run({ args: ['tick'] });
    const { ms, times, mib } = measure(machine, row);
    printRow([row.name, ms.toFixed(0), against(times, row.limit), against(mib, MEMORY_LIMIT_MIB, 0)]);
  }
}

if (isWanted('no cache')) {
  startTable('With no cache, one run each:', ['Command', 'ms', 'Peak MiB']);
  tick();
  const cold = ROWS.filter(({ name }) => /^`(hook|add|show|rule|list`$)/.test(name)).map((row) => ({
    name: row.name,
    ...main.probed({ ...row.prepare(main), isCold: true }),
  }));
  for (const { name, ms, mib } of cold)
    printRow([
      name,
      name in NO_CACHE_LIMIT_MS ? against(ms, NO_CACHE_LIMIT_MS[name] ?? 0, 0) : ms.toFixed(0),
      mib.toFixed(0),
    ]);
}

if (isWanted('answer')) {
  measureAnswer(main, runs).then(({ ms, mib }) => {
    console.log(`\nFrom \`needs answer\` to the hook's exit, ms: ${against(ms, 100, 0)}.`);
    console.log(`The waiting hook, MiB: ${against(mib, 50, 0)}.`);
  });
}
