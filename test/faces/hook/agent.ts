import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { pastEvents } from '../../../src/app/events/events';
import { readSession } from '../../../src/app/sessions/records';
import { openContext } from '../../../src/app/startup/open-context';
import { fleetStatus } from '../../../src/app/status/status';
import { readLoggedErrors } from '../../../src/system/state/logs';
import { until } from '../../support/sandbox';

/** For operations in this process, `later` milliseconds from now. */
export function contextOf(box, later = 0) {
  return { ...openContext({ env: box.env, cwd: box.project }), now: () => Date.now() + later };
}

export const statusOf = (box, later = 0) => fleetStatus(contextOf(box, later));
export const eventsOf = (box, type) => pastEvents(contextOf(box)).events.filter((each) => each.type === type);
export const troublesOf = (box) => readLoggedErrors(box.env).map(({ message }) => message);

/** Detached jobs must have ended before their sandbox is removed. */
export function jobsEnded(box) {
  const running = () => execFileSync('ps', ['-Aww', '-o', 'args='], { encoding: 'utf8' });
  return until(() => !running().includes(`job --dir ${box.store}`));
}

/** A real process for the probe to follow. */
export function standIn() {
  const child = spawn('sleep', ['600'], { stdio: 'ignore' });
  const exited = once(child, 'exit');
  const kill = async () => {
    child.kill('SIGKILL');
    await exited;
  };
  onTestFinished(kill);
  return { pid: child.pid, kill };
}

/** A session of a client, whose hooks run as real processes. */
export function agentIn(box, id = 's1', { client = 'claude', process = standIn(), env = {} } = {}) {
  const options = (event) => ({
    env: { ...(client === 'claude' && { CLAUDE_PID: String(process.pid) }), ...env },
    input: JSON.stringify({ session_id: id, cwd: box.project, ...event }),
  });
  return {
    id,
    process,
    options,
    /** Sends each event, and gives what the hook printed for the last. */
    send(...events) {
      const results = events.map((event) => box.run(['hook', client], options(event)));
      for (const result of results) expect(result).toMatchObject({ status: 0, stderr: '' });
      return results.at(-1).stdout;
    },
    /** Writes the file in which Claude Code keeps its live status. */
    live(status, waitingFor = status === 'waiting' ? 'permission prompt' : undefined) {
      const content = { pid: process.pid, sessionId: id, status, waitingFor };
      box.write(join(box.home, `.claude/sessions/${process.pid}.json`), JSON.stringify(content));
    },
    row: (later = 0) => statusOf(box, later).sessions.find((session) => session.id === id),
    record: () => readSession(contextOf(box), id),
  };
}
