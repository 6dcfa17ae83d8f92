import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Daemon } from '../../../src/clients/codex/daemon';
import { daemonSocket } from '../../../src/clients/codex/home';
import { dialogsIn } from '../../dialogs/waiting';
import { agentIn, jobsEnded } from '../../faces/hook/agent';
import * as e from '../../faces/hook/events';
import { ROOT, sandbox, until } from '../../support/sandbox';

async function standInDaemon(box) {
  // A socket's address is short, so Codex too keeps only a link in its home.
  const socket = join(mkdtempSync(join(tmpdir(), 'daemon-')), 's');
  const script = join(ROOT, 'test/clients/codex/stand-in-daemon.mjs');
  const child = spawn(process.execPath, [script, socket], { stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await jobsEnded(box);
    rmSync(dirname(socket), { recursive: true });
  });
  await once(child.stdout, 'data');
  mkdirSync(dirname(daemonSocket(box.env)), { recursive: true });
  symlinkSync(socket, daemonSocket(box.env));
  return child;
}

/** A session in a turn, under a stand-in for Codex's daemon. */
export async function daemonSession() {
  const box = sandbox();
  const child = await standInDaemon(box);
  const daemon = await Daemon.open(daemonSocket(box.env));
  const agent = agentIn(box, 's1', { client: 'codex' });
  agent.send(e.prompt());
  /** Sends the event, does what Codex does once its hook has ended, and gives the new dialog once it can be answered. */
  const announce = async (event, then) => {
    const known = dialogsIn(box).map(({ id }) => id);
    agent.send({ turn_id: 't1', ...event });
    const request = await then();
    const { id } = await until(() => dialogsIn(box).find(({ id, answerable }) => answerable && !known.includes(id)));
    return { ...box.json(['show', id]), requestId: request.id };
  };
  return {
    box,
    agent,
    child,
    daemon,
    announce,
    ask: (event, method, params) => announce(event, () => daemon.call('test/ask', { method, params })),
    set: (change) => daemon.call('test/set', change),
    heard: async () => (await daemon.call('test/heard', {})).heard,
    status: () => box.json(['status']),
  };
}
