import { once } from 'node:events';
import { statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { renderUnicodeCompact } from 'uqr';
import { expect, test } from 'vitest';
import { filesIn, sandbox, until } from '../../support/sandbox';
import { serveIn } from '../../support/web';

const tokensFile = (box) => join(box.home, '.local/state/needs/tokens.json');

async function printed(box, options) {
  const running = box.start(['serve', '--port', '0'], options);
  await until(() => running.stdout.includes('#token=') && running.stderr.includes('link'));
  running.child.kill();
  return running.done;
}

test('tokens are private, outside the store, and last until they are rotated', async () => {
  const box = sandbox();
  box.add();
  const first = await serveIn(box);
  expect(first.url).toBe(`http://127.0.0.1:${first.port}/#token=${first.token}`);
  expect(statSync(tokensFile(box)).mode & 0o777).toBe(0o600);
  expect(JSON.stringify(filesIn(box.store))).not.toContain(first.token);
  expect((await serveIn(box)).token).toBe(first.token);
  const rotated = await serveIn(box, { args: ['--rotate'] });
  for (const as of [first.token, first.readToken]) expect((await first.call('/v1/info', { as })).status).toBe(401);
  expect((await first.call('/v1/info', { as: rotated.token })).status).toBe(200);
  expect(statSync(tokensFile(box)).mode & 0o777).toBe(0o600);
});

test('beside a running server, a rotation prints the new link; beside another program, it does not', async () => {
  const box = sandbox();
  const { port, origin, call } = await serveIn(box);
  const { url, token } = box.json(['serve', '--rotate', '--port', String(port)]);
  expect([url, (await call('/v1/info', { as: token })).status]).toEqual([`${origin}/#token=${token}`, 200]);
  expect(box.run(['serve', '--port', String(port)])).toMatchObject({ status: 1, stderr: expect.stringContaining(url) });
  const stranger = createServer((_, reply) => reply.end()).listen(0, '127.0.0.1');
  await once(stranger, 'listening');
  const { status, stdout } = await box.start(['serve', '--rotate', '--port', String(stranger.address().port)]).done;
  stranger.close();
  expect([status, stdout]).toEqual([1, '']);
});

test('a link that no phone can open says how to get one', async () => {
  const running = sandbox().start(['serve', '--port', '0']);
  await until(() => running.stdout.includes('#token=') && running.stderr.includes('phone'));
  expect(running.stderr).toContain(`forward port ${new URL(running.stdout.trim()).port} over ssh`);
});

test('damaged tokens let nobody in, and name their mend', async () => {
  const box = sandbox();
  const { call } = await serveIn(box);
  box.write(tokensFile(box), '{}');
  expect((await call('/v1/info', { as: 'undefined' })).status).toBe(500);
  expect(box.run(['serve', '--port', '0']).stderr).toContain('--rotate');
});

test("an agent's server hands out only the read-only token, and an agent cannot rotate", async () => {
  const box = sandbox();
  const { id } = box.add();
  const server = await serveIn(box, { session: 's1' });
  const { token } = JSON.parse(box.read(tokensFile(box)));
  expect([server.token, server.url]).toEqual([null, `${server.origin}/#token=${server.readToken}`]);
  const { stdout, stderr } = await printed(box, { session: 's1' });
  expect(stdout + stderr).not.toContain(token);
  expect(box.run(['serve', '--port', '0', '--rotate'], { session: 's1' }).status).toBe(3);
  const ruled = await server.call(`/v1/needs/${id}/rule`, { as: token, body: { key: 'y' } });
  expect(ruled.json.ruling.by).toBe('person');
});

test('--host listens on that address and no other', async () => {
  const box = sandbox();
  const { call, origin, port } = await serveIn(box, { args: ['--host', '127.0.0.2'] });
  expect(origin).toBe(`http://127.0.0.2:${port}`);
  expect((await call('/v1/info')).status).toBe(200);
  const beside = await serveIn(box, { port });
  expect(beside.origin).toBe(`http://127.0.0.1:${port}`);
});

test('a port that is taken or impossible, and an empty host, are named', async () => {
  const box = sandbox();
  const { port } = await serveIn(box);
  expect(box.run(['serve', '--port', String(port)])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/in use/),
  });
  expect(box.run(['serve', '--port', '70000'])).toMatchObject({ status: 2, stderr: expect.stringMatching(/--port/) });
  // With a port that cannot be listened on, so that this test never opens one to the network.
  const empty = box.run(['serve', '--host', '', '--port', '70000']);
  expect(empty).toMatchObject({ status: 2, stderr: expect.stringMatching(/--host is empty/) });
});

test('serve.url gets a link and a QR code, and its name is let in; loopback alone gets no code', async () => {
  const box = sandbox();
  expect((await printed(box)).stdout.trim().split('\n')).toHaveLength(1);
  box.configure({ serve: { url: 'https://desk.example.invalid/' } });
  const { call, token } = await serveIn(box);
  const link = `https://desk.example.invalid/#token=${token}`;
  expect((await printed(box)).stdout).toContain(`${link}\n${renderUnicodeCompact(link, { border: 2 })}`);
  const origin = 'https://desk.example.invalid';
  for (const headers of [{ origin }, { origin, host: 'desk.example.invalid' }]) {
    expect((await call('/v1/info', { headers })).status).toBe(200);
  }
});
