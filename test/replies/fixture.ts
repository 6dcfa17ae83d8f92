import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { agentIn, jobsEnded } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { sandbox } from '../support/sandbox';

export const QUESTION = 'Which database should I use?';

/** A session whose turn has ended on a question. */
export function asking(client = 'claude') {
  const box = sandbox();
  onTestFinished(() => jobsEnded(box));
  const agent = agentIn(box, 's1', { client });
  agent.send(e.prompt(), e.stop(QUESTION));
  return { box, agent };
}

/** Puts a `codex` on the PATH, and gives the way to read the messages that it was told to queue. */
export function fakeCodex(box) {
  const log = join(box.home, 'calls');
  const script = `#!/bin/sh\n[ "$1" = queue ] || exit 1\nprintf '%s\\0' "$5" >> '${log}'\n`;
  chmodSync(box.write(join(box.bin, 'codex'), script), 0o755);
  return () => (existsSync(log) ? box.read(log).split('\0').slice(0, -1) : []);
}
