import { execFileSync } from 'node:child_process';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { anAsk, until } from '../../support/sandbox';

/** Stands in for ntfy. `mode` is `up`, `failing`, `limited`, `down`, or `slow`, which holds each reply until `release`. */
export async function fakeNtfy() {
  const held = [];
  const ntfy = { mode: 'up', tries: 0, sent: [], cleared: [], headers: [] };
  const server = createServer(async (request, reply) => {
    const text = Buffer.concat(await request.toArray()).toString();
    ntfy.tries++;
    if (ntfy.mode === 'down') return request.socket.destroy();
    if (ntfy.mode === 'failing') return reply.writeHead(503).end();
    if (ntfy.mode === 'limited') return reply.writeHead(429).end();
    ntfy.headers.push(request.headers);
    if (request.url === '/') ntfy.sent.push(JSON.parse(text));
    else ntfy.cleared.push(`${request.method} ${request.url}`);
    return ntfy.mode === 'slow' ? held.push(reply) : reply.end('{}');
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => server.close().closeAllConnections());
  const release = () => {
    ntfy.mode = 'up';
    for (const reply of held.splice(0)) reply.end('{}');
  };
  return Object.assign(ntfy, { url: `http://127.0.0.1:${server.address().port}/fleet`, held, release });
}

/** Commands that leave this process free to answer as the server. */
export function commandsIn(box) {
  const run = async (args, options) => {
    const result = await box.start(args, options).done;
    if (result.status !== 0) throw new Error(`needs ${args.join(' ')}: ${result.stderr}${result.stdout}`);
    return result;
  };
  const job = () => run(['job'], { input: JSON.stringify({ type: 'notify' }) });
  const jobsEnded = () => until(() => !execFileSync('ps', ['-Awwo', 'args']).includes(`job --dir ${box.store}`));
  onTestFinished(jobsEnded);
  return {
    run,
    job,
    add: async (ask) =>
      (await run(['add', '--from', '-', '--json'], { session: 's1', input: JSON.stringify(anAsk(ask)) })).json,
    hook: (hook_event_name, more = {}) =>
      run(['hook', 'claude'], {
        input: JSON.stringify({ session_id: 's1', hook_event_name, cwd: '/home/dev/billing', ...more }),
        env: { CLAUDE_PID: String(process.pid) },
      }),
    /** Lets the background jobs end, and runs one more: after it, nothing is left to send. */
    settle: () => jobsEnded().then(job),
  };
}
