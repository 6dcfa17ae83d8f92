import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { loginIn, withoutLogin } from '../../../src/domain/text/url-login';
import { requestJson } from '../../../src/system/network/http';
import { preloading } from '../../support/records';
import { filesIn, sandbox, until } from '../../support/sandbox';
import { commandsIn, fakeNtfy } from './fixture';

const basic = (login) => `Basic ${Buffer.from(login).toString('base64')}`;
const withLogin = (url, login) => url.replace('://', `://${login}@`);

test.each([
  ['me:p%40ss%3A%C3%A9', 'me:p@ss:é'],
  ['me:100%', 'me:100%'],
  ['me:a@b#c', 'me:a@b#c'],
  ['me:a/b', 'me:a/b'],
  [':tk_abc', ':tk_abc'],
  ['me', 'me:'],
])('the login %s is %s', (typed, meant) => {
  const url = withLogin('https://example.invalid:8443/topic', typed);
  expect([loginIn(url).toString(), withoutLogin(url)]).toEqual([meant, 'https://example.invalid:8443/topic']);
});

test.each([
  'https://example.invalid/@cf/a:b@c',
  'http://example.invalid:80/@cf',
  'http://[::1]:80/@cf',
  'ssh://me@gpu1',
])('%s has no login', (url) => expect([loginIn(url), withoutLogin(url)]).toEqual([undefined, url]));

test('a login is sent to ntfy as basic auth, and no configured login is shown or stored', async () => {
  const [box, ntfy] = [sandbox(), await fakeNtfy()];
  const { add, run, settle } = commandsIn(box);
  const url = withLogin(ntfy.url, 'me:hunter%402');
  const file = box.configure({ notify: { ntfy: { url }, delay: '0' }, serve: { url }, turnCheck: { url } });
  const { id } = await add();
  await settle();
  await run(['rule', id, 'y']);
  await settle();
  expect([ntfy.sent.length, ntfy.cleared.length]).toEqual([1, 1]);
  expect(ntfy.headers.map(({ authorization }) => authorization)).toEqual(Array(2).fill(basic('me:hunter@2')));
  const server = box.start(['serve', '--port', '0']);
  await until(() => server.stderr.includes('phone'));
  const shown = [await run(['config']), await run(['config', '--json']), server].map(({ stdout }) => stdout);
  const kept = Object.entries(filesIn(box.home)).filter(([name]) => !file.endsWith(name));
  expect(JSON.stringify([shown, ntfy.sent, kept])).not.toContain('hunter');
});

test('a refusal that quotes the login is masked, and a token takes its place', async () => {
  const server = createServer(({ headers: { authorization } }, reply) =>
    reply.writeHead(401).end(`${authorization.replace(' ', '/')} or hunter2`),
  );
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://me:hunter2@127.0.0.1:${server.address().port}/`;
  await expect(requestJson('it', url, {})).rejects.toThrow('Basic/[redacted] or [redacted]');
  await expect(requestJson('it', url, { token: 'tk_1' })).rejects.toThrow('Bearer/[redacted]');
});

test('on macOS, a server with no route names the setting for the local network', async () => {
  const box = sandbox();
  box.configure({ notify: { ntfy: { url: (await fakeNtfy()).url } } });
  const { stdout } = box.run(['doctor', '--notify'], { env: { NODE_OPTIONS: preloading('as-macos.cjs') } });
  expect(stdout).toMatch(/EHOSTUNREACH.*Local Network/);
});
