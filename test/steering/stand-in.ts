import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../support/sandbox';
import { TASK } from './fixture';

/** It notes how it was started, reports as Claude Code would, and stays. */
const PROGRAM = `#!/usr/bin/env node
const { appendFileSync } = require('node:fs');
const { execFileSync } = require('node:child_process');
const [args, { env, pid }] = [process.argv.slice(2), process];
if (args[0] === 'agents') process.exit(1);
const send = (event) =>
  execFileSync('needs', ['hook', 'claude'], {
    input: JSON.stringify({ session_id: env.SESSION ?? args[1], cwd: process.cwd(), ...event }),
    env: { ...env, CLAUDE_PID: String(pid) },
  });
const isResumed = args[0] === '--resume';
send({ hook_event_name: 'SessionStart', source: isResumed ? 'resume' : 'startup' });
if (!isResumed) send({ hook_event_name: 'UserPromptSubmit', prompt: '${TASK}', permission_mode: 'bypassPermissions' });
appendFileSync(env.HOME + '/starts', JSON.stringify({ args, cwd: process.cwd(), pid, env }) + '\\n');
setInterval(() => {}, 1000);
`;

/** Starts a stand-in for Claude Code in `pane`, and kills it in its first turn. `started(n)` gives its nth start. */
export async function crashedIn(box, pane, { id = 's1', flags = '' } = {}) {
  chmodSync(box.write(join(box.bin, 'claude'), PROGRAM), 0o755);
  const file = join(box.home, 'starts');
  const starts = () => (existsSync(file) ? box.read(file).trim().split('\n').map(JSON.parse) : []);
  const started = (count) => until(() => starts()[count - 1]);
  pane.enter(`SESSION=${id} API_KEY=not-to-be-kept claude ${flags}`);
  const first = await started(1);
  process.kill(first.pid, 'SIGKILL');
  await until(() => box.json(['status']).sessions.find((each) => each.id === id).health === 'dead');
  return { starts, started };
}
