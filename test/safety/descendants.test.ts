import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { sandbox, until } from '../support/sandbox';

/** Runs each line of its stdin in a shell, as a client runs its hooks and its model's commands. */
const PROGRAM = `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const env = { ...process.env, CLAUDE_PID: process.pid };
  const { status, stdout, stderr } = require('node:child_process').spawnSync('sh', ['-c', line], { env, encoding: 'utf8' });
  console.log(JSON.stringify({ status, stdout, stderr }));
});`;

/** A process of the machine, whose program has this name. */
function agentProcess(box, name = 'agent.js', args = []) {
  const script = box.write(join(box.home, name), PROGRAM);
  const child = spawn(process.execPath, [script, ...args], { ...box.optionsFor(), argv0: name });
  const exited = once(child, 'exit');
  onTestFinished(async () => void (child.kill('SIGKILL') && (await exited)));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const sh = async (line) => {
    child.stdin.write(`${line}\n`);
    return JSON.parse((await lines.next()).value);
  };
  return {
    pid: child.pid,
    sh,
    hook: (id, event = 'SessionStart', more = {}, client = 'claude') =>
      sh(
        `echo '${JSON.stringify({ session_id: id, cwd: box.project, hook_event_name: event, ...more })}' | needs hook ${client}`,
      ),
    who: async (prefix = '', flags = '') =>
      JSON.parse((await sh(`${prefix} needs config --json ${flags}`)).stdout).caller,
  };
}

const agent = (sessionId) => ({ role: 'agent', sessionId });
const PERSON = { role: 'person', sessionId: '' };
const notesOf = (box) => join(box.home, '.local/state/needs/processes');

test("a command under a session's process is that agent's, whatever its environment and the store say", async () => {
  const box = sandbox();
  const [first, second] = [agentProcess(box), agentProcess(box)];
  expect(await first.who()).toEqual(PERSON);
  await Promise.all([first.hook('s1'), second.hook('s2')]);
  const { id } = box.add({}, { session: 's2' });
  fs.rmSync(join(box.store, 'sessions'), { recursive: true });
  for (const prefix of [
    'env -i PATH="$PATH" NEEDS_DIR="$NEEDS_DIR"',
    'NEEDS_SESSION=s2 CLAUDE_CODE_SESSION_ID=s2',
    `TMUX=/tmp/x,${first.pid},0 NEEDS_HOST=laptop`,
    'HOME="$HOME/other" XDG_STATE_HOME="$NEEDS_DIR/state"',
  ]) {
    expect(await first.who(prefix)).toEqual(agent('s1'));
    const { status, stderr } = await first.sh(`${prefix} sh -c 'needs rule ${id} y; exit $?'`);
    expect([status, stderr]).toEqual([3, expect.stringContaining('cannot speak for the person')]);
  }
  expect(await first.who('XDG_STATE_HOME="$HOME/other"', '--dir other')).toEqual(agent('s1'));
  expect(await second.who()).toEqual(agent('s2'));
  expect(box.json(['rule', id, 'y']).ruling.by).toBe('person');
});

test('under another host name, an agent still may not rule on its own need', () => {
  const box = sandbox();
  box.configure({ agentsMayRule: ['choice'] });
  const { status, stderr } = box.run(['rule', box.add().id, 'y'], { session: 's1', env: { NEEDS_HOST: 'laptop' } });
  expect([status, stderr]).toEqual([3, expect.stringContaining('its own need')]);
});

test('with a home and a store of its own, as in the demo, an agent may play the person', async () => {
  const box = sandbox();
  const process = agentProcess(box);
  await process.hook('s1');
  expect(await process.who('HOME="$HOME/other"', '--dir other')).toEqual(PERSON);
  expect(await process.sh('needs demo')).toMatchObject({ status: 0 });
});

test("a process follows /clear, and a client's stays an agent's after an end that the agent may have sent", async () => {
  const box = sandbox();
  const [client, script] = [agentProcess(box, 'claude'), agentProcess(box)];
  await client.hook('old');
  await client.hook('new', 'SessionStart', { source: 'clear' });
  expect(await client.who('CLAUDE_CODE_SESSION_ID=old')).toEqual(agent('new'));
  await script.hook('s2');
  await Promise.all([client.hook('new', 'SessionEnd'), script.hook('s2', 'SessionEnd')]);
  expect([await client.who(), await script.who()]).toEqual([agent(''), PERSON]);
});

test('under a daemon, the environment picks only among the sessions that it runs', async () => {
  const box = sandbox();
  const daemon = agentProcess(box, 'codex', ['app-server']);
  await daemon.hook('a', 'SessionStart', {}, 'codex');
  expect(await daemon.who()).toEqual(agent('a'));
  await daemon.hook('b', 'SessionStart', {}, 'codex');
  expect(await daemon.who('CODEX_THREAD_ID=a NEEDS_SESSION=b')).toEqual(agent('a'));
  expect(await daemon.who('CODEX_THREAD_ID=elsewhere')).toEqual(agent(''));
});

test('a script that reports is an agent until it ends, and under a client it changes nothing of that client', async () => {
  const box = sandbox();
  const [script, client] = [agentProcess(box), agentProcess(box)];
  await script.sh('NEEDS_SESSION=nightly needs report running');
  expect(await script.who()).toEqual(agent('nightly'));
  await script.sh('NEEDS_SESSION=nightly needs report ended');
  expect(await script.who()).toEqual(PERSON);

  await client.hook('s1');
  expect(JSON.parse((await client.sh('NEEDS_SESSION=job needs report running --json')).stdout).id).toBe('job');
  await client.sh('needs report ended');
  expect(await client.who('NEEDS_SESSION=job')).toEqual(agent('s1'));
  await script.hook('s2');
  expect((await client.sh('NEEDS_SESSION=s2 needs report finished')).status).toBe(3);
});

test('a program that runs needs in a scratch home stays the person there', () => {
  const box = sandbox();
  const input = JSON.stringify({ session_id: 's1', cwd: box.project, hook_event_name: 'SessionStart' });
  box.ok(['hook', 'claude'], { input, env: { CLAUDE_PID: String(process.pid) } });
  box.ok(['report', 'running'], { session: 's2' });
  expect(box.json(['config']).caller).toEqual(PERSON);
});

test('a note is of one process and not of its pid, and goes a day after that process', async () => {
  const box = sandbox();
  const process = agentProcess(box);
  await process.hook('s1');
  const [name] = fs.readdirSync(notesOf(box));
  fs.renameSync(join(notesOf(box), name), join(notesOf(box), `${process.pid}-earlier`));
  expect(await process.who()).toEqual(PERSON);

  const gone = join(notesOf(box), '99999999-earlier');
  fs.mkdirSync(gone);
  fs.utimesSync(gone, 0, 0);
  await process.hook('s1', 'UserPromptSubmit', { prompt: 'Go on.' });
  expect([await process.who(), fs.existsSync(gone)]).toEqual([agent('s1'), false]);
});

test("a server that an agent started gives it no token of the person's, and serves the person who has one", async () => {
  const box = sandbox();
  const client = agentProcess(box);
  await client.hook('s1');
  const { id } = box.add();
  const serving = client.sh('echo $$ > pid; exec needs serve --port 0 --json > served');
  await until(() => fs.existsSync(join(box.project, 'served')) && box.read('served').includes('\n'));
  try {
    const { url, token } = JSON.parse(box.read('served'));
    expect(token).toBeNull();
    const authorization = `Bearer ${JSON.parse(box.read('../.local/state/needs/tokens.json')).token}`;
    const headers = { authorization, 'content-type': 'application/json' };
    const reply = await fetch(new URL(`/v1/needs/${id}/rule`, url), { method: 'POST', headers, body: '{"key": "y"}' });
    expect(await reply.json()).toMatchObject({ ruling: { by: 'person' } });
  } finally {
    process.kill(Number(box.read('pid')));
    await serving;
  }
});
