import { onTestFinished } from 'vitest';
import { dialogsIn } from '../dialogs/waiting';
import { agentIn, jobsEnded } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { minutesLater } from '../support/clock';
import { laptopFor } from '../support/laptop';
import { until } from '../support/sandbox';
import { tmuxIn } from '../support/tmux';
import { afterSaying, checkout } from './fixture';
import { crashedIn } from './stand-in';

export const REVERTED = 'I could not get the tests to pass, so I reverted.';
export const WARNING = 'This drops a table and there is NO BACKUP.';
export const ENTRY = 'Retry failed webhooks';

/**
 * Eight agents on two hosts, as the person finds them in the morning at `laptop`, with the two stores linked. On desk one
 * loops, one hangs, one has crashed, one has met a limit, one has finished and one asks. On laptop one works, and one has exited.
 */
export async function night() {
  const desk = checkout();
  const { laptop, sync } = laptopFor(desk, true);
  for (const box of [desk, laptop]) onTestFinished(() => jobsEnded(box));
  const start = (box, id, task, minutesAgo = 0) => {
    const agent = agentIn(box, id, minutesAgo ? minutesLater(-minutesAgo) : {});
    agent.send(e.prompt(task));
    return agent;
  };
  const loops = start(desk, 'loops', 'Make the lint pass');
  loops.send(...Array(5).fill(e.after(e.bash('npm run lint'))));
  const hangs = start(desk, 'hangs', 'Run the browser tests', 9 * 60);
  hangs.send(e.before(e.bash('npm run e2e')));
  const client = await crashedIn(desk, tmuxIn(desk).open('shop'), { id: 'crashed' });
  const limited = start(desk, 'limited', 'Translate the guide');
  const five_hour = { used_percentage: 100, resets_at: Math.round(Date.now() / 1000) + 2 * 3600 + 90 };
  desk.ok(['hook', 'statusline'], limited.options({ rate_limits: { five_hour } }));
  limited.send(e.failure('rate_limit'));
  const done = start(desk, 'done', 'Raise the pool size');
  desk.write('db.ts', 'size = 20\n');
  desk.write('pool.test.ts', 'test("pool")\n');
  done.send(e.stop('The pool has 20 connections now. All 14 tests pass.'));
  const asks = start(desk, 'asks', 'Drop the old invoices');
  const hook = desk.start(['hook', 'claude', '--wait'], asks.options(afterSaying(desk, WARNING, 'node migrate.js')));
  await until(() => dialogsIn(desk).some(({ id }) => id));
  const works = start(laptop, 'works', 'Speed up the search');
  works.send(e.before(e.bash('npm run bench')));
  const exited = start(laptop, 'exited', 'Upgrade the router');
  exited.send(e.stop(REVERTED), e.end());
  await exited.process.kill();
  laptop.ok(['board', 'push', 'todo', ENTRY]);
  desk.ok(['tick']);
  sync();
  desk.configure({ peers: [laptop.store] });
  desk.start(['link']);
  return { desk, laptop, client, hook, agents: { loops, hangs, limited, done, asks, works } };
}
