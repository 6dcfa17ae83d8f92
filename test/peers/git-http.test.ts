import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { GIT_KEY, unlinkedFleet } from '../support/git-remote';
import { filesIn, sandbox, until } from '../support/sandbox';

/** Machines, and a remote behind `git http-backend` that wants the user `me` and `login.password`. */
async function overHttp(...hosts) {
  const { boxes, remote } = unlinkedFleet(...hosts);
  const login = { password: 'hunter2' };
  const server = createServer(async (request, response) => {
    if (request.headers.authorization !== `Basic ${btoa(`me:${login.password}`)}`)
      return void response.writeHead(401, { 'WWW-Authenticate': 'Basic' }).end();
    const { pathname, search } = new URL(request.url, 'http://localhost');
    const env = {
      ...boxes[0].env,
      GIT_PROJECT_ROOT: boxes[0].home,
      GIT_HTTP_EXPORT_ALL: '1',
      REMOTE_USER: 'me',
      PATH_INFO: pathname.replace('store', basename(remote)),
      QUERY_STRING: search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
    };
    const backend = spawn('git', ['http-backend'], { env });
    request.pipe(backend.stdin);
    const output = Buffer.concat(await backend.stdout.toArray());
    response.setHeader('Content-Type', /Content-Type: (.*)/.exec(output)[1]);
    response.end(output.subarray(output.indexOf('\r\n\r\n') + 4));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  for (const box of boxes) box.env.NEEDS_GIT_KEY = GIT_KEY;
  return { boxes, login, address: `127.0.0.1:${server.address().port}` };
}

test("git never prompts, and goes by the person's credential helper and proxy", async () => {
  const { boxes, address } = await overHttp('desk');
  const [desk] = boxes;
  const askpass = desk.write('askpass', `#!/bin/sh\ntouch '${desk.home}/asked'\n`);
  fs.chmodSync(askpass, 0o755);
  Object.assign(desk.env, { GIT_ASKPASS: askpass, SSH_ASKPASS: askpass, GIT_TOKEN: 'hunter2' });
  desk.git('config', '--global', 'core.askPass', askpass);
  // Nothing listens on port 1, so only the proxy can answer.
  desk.git('config', '--global', 'http.proxy', `http://${address}`);
  desk.add();
  const sync = () => desk.start(['sync', 'git+http://127.0.0.1:1/store']).done;
  expect((await sync()).stderr).toContain('prompts disabled');
  expect(fs.existsSync(join(desk.home, 'asked'))).toBe(false);
  desk.git('config', '--global', 'credential.helper', '!f() { echo username=me; echo "password=$GIT_TOKEN"; }; f');
  expect(await sync()).toMatchObject({ status: 0 });
});

test("a password in a remote's URL lies in the config alone, and a new one replaces it", async () => {
  const { boxes, login, address } = await overHttp('desk', 'cloud');
  const [desk, cloud] = boxes;
  const target = (password = login.password) => `git+http://me:${password}@${address}/store`;
  let said = '';
  const run = async (box, ...args) => {
    const { status, stdout, stderr } = await box.start(args).done;
    said += stdout + stderr;
    return status;
  };
  for (const box of boxes) box.ok(['board', 'put', 'plan', box.host]);
  for (const box of boxes) expect(await run(box, 'peer', 'add', target())).toBe(0);
  expect(Object.values(filesIn(join(cloud.store, 'events'))).join()).toContain('sync.conflict');
  login.password = 'hunter3';
  for (const command of ['sync', 'tick', 'status', 'list', 'doctor', 'config', 'peer', 'defaults'])
    for (const flags of [[], ['--json']]) await run(cloud, command, ...flags);
  const link = cloud.start(['link']);
  said += await until(() => link.stdout);
  expect(await run(desk, 'peer', 'add', target().slice('git+'.length))).toBe(2);
  expect(await run(desk, 'peer', 'add', target('***'))).toBe(1);
  expect(await run(cloud, 'peer', 'add', target())).toBe(0);
  expect(await run(cloud, 'sync', target('***'))).toBe(0);
  expect(cloud.read(join(cloud.home, '.config/needs/config.yaml')).match(/hunter\d/g)).toEqual(['hunter3']);
  expect(await run(cloud, 'peer', 'remove', target('***'))).toBe(0);
  expect(await run(cloud, 'peer', 'add', target('***'))).toBe(2);
  expect(said).toContain(target('***'));
  const files = Object.entries(filesIn(cloud.home)).filter(([file]) => !file.includes('config.yaml'));
  expect([said, ...files.flat()].filter((text) => text.includes('hunter'))).toEqual([]);
});

test.each(['git+http://me:my@hunter2@127.0.0.1:1/store', 'ssh://me:hunter2@127.0.0.1:1'])(
  'the password of %s, which cannot work, is not shown either',
  (peer) => {
    const desk = sandbox();
    desk.add();
    desk.configure({ peers: [peer] });
    for (const command of ['sync', 'status', 'peer', 'config', 'doctor']) {
      const { stdout } = desk.run([command, '--json']);
      expect(stdout).toContain('@127.0.0.1');
      expect(stdout).not.toContain('hunter2');
    }
  },
);
