import { expect, test } from 'vitest';
import { anAsk, filesIn, sandbox } from '../../support/sandbox';
import { serveIn } from '../../support/web';

const toolCall = (name, args) => ({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } });
const READS = ['info', 'status', 'needs', 'substates', 'board', 'events', 'nothing'].map((name) => [`/v1/${name}`]);
const accept = 'application/json, text/event-stream';

async function served() {
  const box = sandbox();
  const { id } = box.add();
  box.ok(['hook', 'claude'], { input: JSON.stringify({ session_id: 'w', hook_event_name: 'PermissionRequest' }) });
  const server = await serveIn(box);
  const writes = [
    [`/v1/needs/${id}/rule`, { key: 'y' }],
    [`/v1/needs/${id}/hold`, {}],
    [`/v1/needs/${id}/comment`, { text: 'Why?' }],
    ['/mcp', toolCall('needs_comment', { id, text: 'Because.' })],
    ['/v1/sessions/w/dismiss', {}],
    ['/v1/board', { action: 'put', key: 'todo', value: 'x' }],
    ['/v1/substates', { action: 'preset' }],
    ['/mcp', toolCall('needs_add', anAsk({ title: 'Another?' }))],
    ['/mcp', toolCall('needs_withdraw', { id })],
    ['/mcp', toolCall('needs_rule', { id, key: 'y' })],
    ['/mcp', toolCall('needs_wait', { id })],
    ['/mcp', toolCall('needs_board', { action: 'put', key: 'todo', value: 'x' })],
    ['/mcp', [toolCall('needs_status', {}), toolCall('needs_substates', { action: 'preset' })]],
  ];
  const before = filesIn(box.store);
  const expectRefused = async (requests, { headers, ...options }, status, why) => {
    for (const [path, body] of requests) {
      const reply = await server.call(path, { body, ...options, headers: { accept, ...headers } });
      expect([path, reply.status, reply.json?.error.message]).toEqual([path, status, expect.stringMatching(why)]);
    }
    expect(filesIn(box.store)).toEqual(before);
  };
  return { ...server, writes, expectRefused };
}

test('every route takes a bearer token, and in the header only', async () => {
  const { writes, expectRefused, token } = await served();
  const all = [...READS, ['/mcp'], ...writes];
  await expectRefused([...all, [`/v1/status?token=${token}`]], { as: null }, 401, /token is missing/);
  await expectRefused(all, { as: token.slice(0, -1) }, 401, /not valid/);
});

test('the read-only token writes nothing', async () => {
  const { writes, expectRefused, readToken } = await served();
  await expectRefused(writes, { as: readToken }, 403, /read-only/);
});

test('a foreign Origin or Host is refused, even with the token', async () => {
  const { writes, expectRefused, port, origin, call } = await served();
  const all = [['/'], ...READS, ...writes];
  for (const foreign of ['https://example.invalid', 'null', `http://127.0.0.1:${port + 1}`]) {
    await expectRefused(all, { headers: { origin: foreign } }, 403, /foreign Origin/);
  }
  for (const host of [`example.invalid:${port}`, 'localhost.example.invalid']) {
    await expectRefused(all, { headers: { host } }, 403, /foreign host/);
  }
  expect((await call('/v1/info', { headers: { origin } })).status).toBe(200);
  const tunnel = { host: 'localhost:9000', origin: 'http://localhost:9000' };
  expect((await call('/v1/info', { headers: tunnel })).status).toBe(200);
});

test.each([
  ['of a stated length', {}],
  ['in chunks', { 'transfer-encoding': 'chunked' }],
])('an oversized body %s is refused, and a small one is not', async (_, headers) => {
  const { writes, expectRefused, call } = await served();
  const padded = writes.map(([path, body]) => [path, JSON.stringify(body) + ' '.repeat(5 * 2 ** 20)]);
  await expectRefused(padded, { headers }, 413, /over the limit of \d MiB/);
  for (const [path, body] of [writes[0], writes[5]]) {
    expect((await call(path, { body, headers: { accept, ...headers } })).status).toBe(200);
  }
});

test('every reply carries the strict policy, and none allows another origin', async () => {
  const { call } = await served();
  for (const path of ['/', '/app.js', '/app.css', '/icon.svg', '/v1/status', '/mcp', '/nothing']) {
    const { headers } = await call(path, { as: null });
    expect(headers['content-security-policy']).toMatch(
      /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
    );
    expect(headers['content-security-policy']).not.toMatch(/unsafe|\*/);
    expect(headers).toMatchObject({ 'x-content-type-options': 'nosniff', 'cache-control': 'no-store' });
    expect(headers).not.toHaveProperty('access-control-allow-origin');
  }
});
