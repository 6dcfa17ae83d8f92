// npm run bench:paired -- FOLDER [RUNS] [PATTERN]: this build's CPU time against that of the one in FOLDER, turn by
// turn, on 10,000 needs.
import { join } from 'node:path';
import { clock, Machine, median, scratch, tenthOpen } from './harness';
import { ROWS } from './rows';

const [other, runs = '21', only = ''] = process.argv.slice(2);
if (!other) throw new Error('Name the folder of another build.');
const kept = join(scratch, 'store');
const machines = ['.', other].map((install) => new Machine(tenthOpen(10_000), install, kept));
for (const machine of machines) machine.run({ args: ['tick'] });
clock.cpu = true;

console.log('| Command | This build, ms | The other, ms | Ratio |\n|---|---|---|---|');
for (const row of ROWS.filter(({ name }) => new RegExp(only).test(name))) {
  const time = (machine: Machine): number => machine.run(row.prepare(machine)).ms;
  // The two take turns to go first.
  const timePair = (_?: unknown, turn = 0): number[] =>
    turn % 2 ? machines.toReversed().map(time).reverse() : machines.map(time);
  // Once untimed, to fill the index and the code cache.
  timePair();
  const pairs = Array.from({ length: Number(runs) }, timePair) as [number, number][];
  const times = [0, 1].map((side) => median(pairs.map((pair) => pair[side] ?? 0)).toFixed(0));
  console.log(
    `| ${row.name} | ${times.join(' | ')} | ${median(pairs.map(([ours, theirs]) => ours / theirs)).toFixed(2)} |`,
  );
}
