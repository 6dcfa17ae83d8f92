// Prints the capture in the README and docs/inbox.md: the built program, in tmux, on a made-up fleet.
// node scripts/run.mjs scripts/capture-inbox.ts [COLUMNS ROWS]
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, openSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Ask } from '../schemas/need';

const [columns = '100', rows = '24'] = process.argv.slice(2);
const home = realpathSync(mkdtempSync(join(tmpdir(), 'needs-')));
const program = `${JSON.stringify(process.execPath)} ${JSON.stringify(resolve('bin/needs.js'))}`;
const PATH = join(home, 'bin');
const env = { HOME: home, PATH, LANG: 'C.UTF-8', SHELL: '/bin/sh', NEEDS_HOST: 'desk' };
const socket = join(home, 'tmux.sock');

const waitingHooks: ChildProcess[] = [];

function tmux(...args: string[]): string {
  return execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', socket, ...args], { env, encoding: 'utf8' });
}

/** An agent in a tmux session of its own. It gives the way to run `needs` as that agent. */
function agent(name: string, host = 'desk'): (args: string[], input?: object) => void {
  const cwd = join(home, name);
  mkdirSync(cwd, { recursive: true });
  const [pane, pid] = tmux('new-session', '-d', '-P', '-F', '#{pane_id} #{pane_pid}', '-s', name, 'cat')
    .trim()
    .split(' ');
  const own = { NEEDS_HOST: host, NEEDS_SESSION: name, CLAUDE_PID: pid, TMUX: `${socket},0,0`, TMUX_PANE: pane };
  return (args, input) => {
    const isHook = args[0] === 'hook';
    const text = JSON.stringify(isHook ? { session_id: name, cwd, ...input } : (input ?? {}));
    const [argv, options] = [[resolve('bin/needs.js'), ...args], { cwd, env: { ...env, ...own } }];
    if (!args.includes('--wait'))
      return void execFileSync(process.execPath, argv, { ...options, input: text, stdio: 'pipe' });
    const event = join(home, `event-${waitingHooks.length}.json`);
    writeFileSync(event, text);
    waitingHooks.push(spawn(process.execPath, argv, { ...options, stdio: [openSync(event, 'r'), 'ignore', 'ignore'] }));
  };
}

function ask(rest: Ask, yes: [string, string], no: [string, string]): Ask {
  const options = [
    { key: 'y', label: yes[0], consequence: yes[1] },
    { key: 'n', label: no[0], consequence: no[1] },
  ];
  return { options, recommendation: 'y', ...rest };
}

const ADD = ['add', '--from', '-'];
const HOOK = ['hook', 'claude'];
const prompt = (text: string): object => ({ hook_event_name: 'UserPromptSubmit', prompt: text });
const POOL = `export const pool = createPool({
  url: process.env.DATABASE_URL,
  size: 10,
  idleTimeoutMs: 30_000,
});
`;

function makeFleet(): void {
  const [shop, search, billing, docs] = [agent('shop'), agent('search'), agent('billing'), agent('docs', 'laptop')];
  const release = agent('release');
  const said = 'The migration drops the old invoices table, and there is no backup of it.';
  const transcript = join(home, 'transcript.jsonl');
  writeFileSync(
    transcript,
    `${JSON.stringify({ type: 'assistant', message: { content: [{ type: 'text', text: said }] } })}\n`,
  );
  billing(HOOK, { ...prompt('Move the invoices to the new schema.'), cwd: '/srv/billing' });
  billing([...HOOK, '--wait'], {
    hook_event_name: 'PermissionRequest',
    cwd: '/srv/billing',
    tool_name: 'Bash',
    tool_input: { command: 'node scripts/migrate.js' },
    transcript_path: transcript,
  });
  writeFileSync(join(home, 'shop/pool.ts'), POOL);
  const files = [{ path: 'pool.ts', old: 'size: 10', new: 'size: 20' }];
  const why = 'Checkout times out at peak: all 10 connections are busy for seconds at a time.';
  const pool = { kind: 'edit', title: 'Raise the pool size to 20?', why, evidence: { files } } as const;
  shop(ADD, ask(pool, ['Raise it', 'Twice the connections on the database'], ['Leave it', 'Time-outs go on']));
  const cursor = { kind: 'choice', title: 'Page the results by cursor?', why: 'Late pages are slow.' } as const;
  const timed = { default: 'y', decideBy: '150m', evidence: { note: 'Timed both ways on a copy of the index.' } };
  search(ADD, ask({ ...cursor, ...timed }, ['Cursor', 'Steady speed'], ['Offset', 'Simpler links']));
  const load = { kind: 'quota', title: 'Wait for the API limit to reset?', why: 'The import is half done.' } as const;
  const limit = { evidence: { note: 'Hit the limit of 5000 requests an hour.' } };
  docs(ADD, ask({ ...load, ...limit }, ['Wait', 'Done in an hour'], ['Stop', 'Half the pages are missing']));
  const login = { kind: 'credential', title: 'Log in to the package registry', why: 'The token has expired.' };
  release(ADD, { ...login, evidence: { note: 'Run `npm login` on desk.' } });
  const plan = '1. Add a `currency` column.\n2. Fill it from the orders.';
  agent('orders')([...HOOK, '--wait'], {
    hook_event_name: 'PermissionRequest',
    tool_name: 'ExitPlanMode',
    tool_input: { plan },
  });
  search(HOOK, prompt('Speed up the search.'));
  search(HOOK, { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'npm test' } });
  const tasks = [{ id: 'b1', type: 'shell', status: 'running', command: 'npm run build' }];
  release(HOOK, { hook_event_name: 'Stop', last_assistant_message: 'The build is running.', background_tasks: tasks });
  docs(HOOK, { hook_event_name: 'Stop', last_assistant_message: 'The guide is updated.' });
  const resets = (hours: number): number => Math.round(Date.now() / 1000 + hours * 3600);
  const five = { used_percentage: 62, resets_at: resets(2.2) };
  search(['hook', 'statusline'], {
    rate_limits: { five_hour: five, seven_day: { used_percentage: 31, resets_at: resets(80) } },
  });
  docs(['tick']);
  shop(['board', 'put', 'todo', 'Retry failed webhooks']);
  shop(['board', 'put', 'progress', '7 of 12 endpoints moved', '--whose', 'flow']);
  shop(['substates', 'set', '--preset']);
}

// Only these are in reach, so that no coding client of this machine is asked about its sessions.
mkdirSync(PATH);
for (const tool of ['tmux', 'cat', 'ps']) {
  symlinkSync(execFileSync('sh', ['-c', `command -v ${tool}`], { encoding: 'utf8' }).trim(), join(PATH, tool));
}

try {
  makeFleet();
  tmux('new-session', '-d', '-s', 'inbox', '-x', columns, '-y', rows, program);
  const screen = (): string => tmux('capture-pane', '-p', '-t', 'inbox');
  const awaitText = (text: string): void => {
    for (let tries = 0; tries < 100 && !screen().includes(text); tries++) execFileSync('sleep', ['0.1']);
  };
  awaitText('approve ');
  const lines = screen().split('\n');
  const above = lines.findIndex((row) => row.startsWith('  permit')) - lines.findIndex((row) => row.startsWith('>'));
  tmux('send-keys', '-t', 'inbox', ...Array<string>(above).fill('j'));
  awaitText('y allow');
  process.stdout.write(screen());
  // It writes its code cache as it ends, so it must end before its home is removed.
  tmux('send-keys', '-t', 'inbox', 'q');
  while (tmux('list-sessions').includes('inbox:')) execFileSync('sleep', ['0.1']);
} finally {
  tmux('kill-server');
  for (const hook of waitingHooks) hook.kill('SIGKILL');
  rmSync(home, { recursive: true, force: true });
}
