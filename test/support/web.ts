import { request } from 'node:http';
import { until } from './sandbox';

/** Starts `needs serve` on a free loopback port. */
export async function serveIn(box, { port = 0, args = [], ...options } = {}) {
  const running = box.start(['serve', '--port', String(port), '--json', ...args], options);
  await until(
    () => running.stdout.includes('\n'),
    () => `the server starting: ${running.stderr}`,
  );
  const { url, token, readToken } = JSON.parse(running.stdout);
  const { origin } = new URL(url);
  /** With node:http, as fetch will not send a Host or an Origin of our choosing. */
  const call = (path, { body, as = token, headers = {}, method = body === undefined ? 'GET' : 'POST' } = {}) =>
    new Promise((resolve, reject) => {
      const all = { ...(as && { authorization: `Bearer ${as}` }), 'content-type': 'application/json', ...headers };
      const sent = request(origin + path, { method, headers: all, agent: false }, async (reply) => {
        const text = Buffer.concat(await reply.toArray()).toString();
        const isJson = reply.headers['content-type']?.includes('json');
        resolve({
          status: reply.statusCode,
          headers: reply.headers,
          text,
          json: isJson ? JSON.parse(text) : undefined,
        });
      });
      sent.on('error', reject).end(typeof body === 'object' ? JSON.stringify(body) : body);
    });
  return { ...running, running, url, origin, port: Number(new URL(url).port), token, readToken, call };
}
