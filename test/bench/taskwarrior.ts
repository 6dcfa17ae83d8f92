import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ASK } from './generate';
import { type Size, scratch, timed } from './harness';

/** The same work for each row that Taskwarrior has a command for. Each gives its milliseconds. */
export type Peer = Record<string, () => number>;

export function taskwarriorVersion(): string | undefined {
  const { stdout } = spawnSync('task', ['--version'], {
    env: { HOME: scratch, PATH: '/usr/bin:/bin' },
    encoding: 'utf8',
  });
  return /^\d+\.\d+\S*/.exec(stdout ?? '')?.[0];
}

/** As many tasks as the store has needs, as many of them pending, each with the same title, reason and note. */
export function taskwarrior({ needs, open }: Size): Peer {
  const home = mkdtempSync(join(scratch, 'task-'));
  writeFileSync(
    join(home, '.taskrc'),
    `data.location=${home}\nconfirmation=off\nnews.version=99\nuda.why.type=string\nuda.note.type=string\n`,
  );
  const task = (...args: string[]): number => timed('task', { args }, { HOME: home }).ms;
  const stamp = '20260105T090000Z';
  const tasks = Array.from({ length: needs }, (_, number) => ({
    ...{
      uuid: randomUUID(),
      entry: stamp,
      description: `Page list ${number} by cursor?`,
      why: ASK.why,
      note: ASK.evidence.note,
    },
    ...(number < needs - open ? { status: 'completed', end: stamp } : { status: 'pending' }),
  }));
  // Its own file format, as `task import` takes quadratic time.
  const lineOf = (fields: object): string =>
    `[${Object.entries(fields)
      .map(([key, value]) => `${key}:${JSON.stringify(value === stamp ? '1767603600' : value)}`)
      .join(' ')}]\n`;
  for (const status of ['pending', 'completed']) {
    writeFileSync(
      join(home, `${status}.data`),
      tasks
        .filter((each) => each.status === status)
        .map(lineOf)
        .join(''),
    );
  }
  const add = (): number => task('add', ASK.title, `why:${ASK.why}`, `note:${ASK.evidence.note.replaceAll('\n', ' ')}`);
  add();
  return {
    '`show`': () => task('1', 'information'),
    '`add`': add,
    '`rule`': () => {
      add();
      task('count');
      return task('2', 'done');
    },
    '`list`': () => {
      task('list');
      return task('list');
    },
    '`history`, a page': () => task('completed', 'limit:50'),
  };
}
