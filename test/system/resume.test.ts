import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TASK } from '../steering/fixture';
import { crashedIn } from '../steering/stand-in';
import { laptopFor } from '../support/laptop';
import { sandbox, until } from '../support/sandbox';
import { tmuxIn } from '../support/tmux';

const RESUMED = ['--resume', 's1', '--permission-mode', 'default'];

async function crashed(flags) {
  const box = sandbox();
  box.write('shop/.keep', '');
  const { tmux, open } = tmuxIn(box);
  const client = await crashedIn(box, open('shop', join(box.project, 'shop')), { flags });
  return { box, ...client, windows: () => tmux('list-windows', '-t', 'shop').trim().split('\n') };
}

test('a crashed session starts again in a new window, with its flags, no wider permissions and no prompt', async () => {
  const { box, started, windows } = await crashed(
    `--model opus --dangerously-skip-permissions --disallowedTools 'Bash(rm *)' Edit --verbose 'Do it all'`,
  );
  expect(box.json(['status']).blindSpots).toMatchObject([
    { message: expect.stringContaining(TASK), mend: 'needs resume s1' },
  ]);
  expect(box.ok(['resume', 's1']).stdout).toContain('It was started again');
  const { args, cwd, env } = await started(2);
  expect(args).toEqual([...RESUMED, '--model', 'opus', '--disallowedTools', 'Bash(rm *)', 'Edit', '--verbose']);
  expect([cwd, env.API_KEY, windows().length]).toEqual([join(box.project, 'shop'), undefined, 2]);
  expect(box.json(['status'])).toMatchObject({
    allClear: true,
    sessions: [{ mark: 'idle', health: 'alive', task: TASK, loc: 'shop:1' }],
  });
  expect(box.run(['resume', 's1'])).toMatchObject({ status: 3, stderr: expect.stringContaining('still runs') });
});

test('nothing that it runs comes from the store, and without its own note it runs nothing', async () => {
  const { box, started, starts } = await crashed();
  const [name] = readdirSync(join(box.store, 'sessions'));
  const file = join(box.store, 'sessions', name);
  const forged = { cwd: box.home, agent: 'codex', permissionMode: 'plan' };
  box.write(file, JSON.stringify({ ...JSON.parse(box.read(file)), ...forged }));
  box.ok(['resume', 's1']);
  const second = await started(2);
  expect(second).toMatchObject({ args: RESUMED, cwd: join(box.project, 'shop') });

  process.kill(second.pid, 'SIGKILL');
  await until(() => box.json(['status']).sessions[0].health === 'dead');
  rmSync(join(box.home, '.local/state/needs/keys/sessions'), { recursive: true });
  expect(box.run(['resume', 's1'])).toMatchObject({ status: 3, stderr: expect.stringContaining('no note of how') });
  expect(starts()).toHaveLength(2);
});

test('it keeps the mode and the variables that restricted it', async () => {
  const box = sandbox({ env: { CLAUDE_CODE_DISABLE_CRON: '1' } });
  const { tmux, open } = tmuxIn(box);
  const { started } = await crashedIn(box, open('shop'), { flags: '--permission-mode plan' });
  tmux('set-environment', '-gu', 'CLAUDE_CODE_DISABLE_CRON');
  box.ok(['resume', 's1']);
  const { args, env } = await started(2);
  expect([args.slice(-2), env.CLAUDE_CODE_DISABLE_CRON]).toEqual([['--permission-mode', 'plan'], '1']);
});

test('it is resumed from another host, once, and by no agent', async () => {
  const { box, started, starts } = await crashed();
  const { laptop, sync } = laptopFor(box, true);
  box.ok(['tick']);
  sync();
  expect(box.run(['resume', 's1'], { session: 'other' }).status).toBe(3);
  expect(laptop.json(['resume', 's1', '--timeout', '0s']).told).toMatchObject([{ reply: { status: 'queued' } }]);
  expect(laptop.run(['resume', 's1']).stderr).toContain('started again already');
  sync();
  box.ok(['tick']);
  expect((await started(2)).args).toEqual(RESUMED);
  box.ok(['tick']);
  sync();
  expect(laptop.json(['status'])).toMatchObject({ replies: [], sessions: [{ mark: 'idle', health: 'alive' }] });
  expect(starts()).toHaveLength(2);
});
