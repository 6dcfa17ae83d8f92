import { request } from 'node:http';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { sampleStore } from '../../support/sample-store';
import { filesIn, sandbox, until } from '../../support/sandbox';
import { serveIn } from '../../support/web';

function open(server, path, headers = {}) {
  return new Promise((resolve) => {
    const all = { authorization: `Bearer ${server.readToken}`, ...headers };
    const sent = request(server.origin + path, { headers: all, agent: false }, resolve).end();
    onTestFinished(() => void sent.destroy());
  });
}

test('each read gives what its command gives, with either token', async () => {
  const box = sandbox();
  const { pool } = sampleStore(box);
  const { call, readToken, token } = await serveIn(box);
  const commands = {
    status: ['status'],
    needs: ['list'],
    'needs?kind=spend': ['list', '--kind', 'spend'],
    'needs?all=true': ['list', '--all'],
    [`needs/${pool}`]: ['show', pool],
    substates: ['substates', 'show'],
    board: ['board', 'items'],
  };
  for (const [path, args] of Object.entries(commands)) {
    const expected = box.json(args);
    for (const as of [token, readToken]) expect((await call(`/v1/${path}`, { as })).json, path).toEqual(expected);
  }
  const { json } = await call('/v1/info');
  expect(json).toMatchObject({ version: box.ok(['--version']).stdout.trim(), host: 'desk' });
  expect(json.capabilities).toContain('write');
  expect((await call('/v1/info', { as: readToken })).json.capabilities).not.toContain('write');
});

test('the status is compressed for a client that takes it', async () => {
  const box = sandbox();
  box.add();
  const reply = await open(await serveIn(box), '/v1/status', { 'accept-encoding': 'gzip' });
  expect(JSON.parse(gunzipSync(Buffer.concat(await reply.toArray())).toString())).toEqual(box.json(['status']));
});

test('rules as the person, undoes and holds', async () => {
  const box = sandbox();
  const { id, digest } = box.add();
  const { call } = await serveIn(box);
  const rule = (body) => call(`/v1/needs/${id}/rule`, { body });
  expect((await rule({ key: 'n', note: 'One service less', digest })).status).toBe(200);
  expect(box.json(['show', id]).ruling).toMatchObject({ key: 'n', note: 'One service less', by: 'person' });
  expect((await rule({ key: 'n', note: 'One service less' })).status).toBe(200);
  expect((await rule({ key: 'y' })).status).toBe(409);
  expect((await rule({ key: 'y', change: true })).json.ruling.key).toBe('y');
  expect((await call(`/v1/needs/${id}/hold`, { body: '' })).json).toMatchObject({ status: 'open', held: true });
});

test('a ruling on an ask that has changed since it was shown is refused', async () => {
  const box = sandbox();
  const { id, digest } = box.add();
  const { call } = await serveIn(box);
  box.editRecord(`needs/${id}.yaml`, (need) => {
    need.options[0].label = 'Drop every session';
  });
  for (const [verb, body] of Object.entries({ rule: { key: 'y', digest }, hold: { digest } })) {
    const { status, json } = await call(`/v1/needs/${id}/${verb}`, { body });
    expect([status, json.error.message]).toEqual([409, expect.stringMatching(/changed/)]);
  }
  expect(box.json(['show', id]).rulings).toEqual([]);
});

test('bad requests say what is wrong, and change nothing', async () => {
  const box = sandbox();
  const { id } = box.add();
  const { call } = await serveIn(box);
  const before = filesIn(box.store);
  const rule = `/v1/needs/${id}/rule`;
  for (const [path, body, status, why] of [
    [rule, '{"key":', 400, /not valid JSON/],
    [rule, '[]', 400, /./],
    [rule, 'null', 400, /./],
    [rule, {}, 400, /./],
    [rule, { kye: 'y' }, 400, /kye/],
    [rule, { key: 'q' }, 400, /q/],
    [rule, { key: 'y', note: 'n'.repeat(20_000) }, 400, /note/i],
    ['/v1/needs/nothing/rule', { key: 'y' }, 404, /nothing/],
    ['/v1/needs/..%2F..%2Fsecret', undefined, 404, /secret/],
    ['/v1/needs?colour=red', undefined, 400, /colour/],
    ['/v1/sessions/nobody/dismiss', {}, 404, /nobody/],
    ['/v1/board', { action: 'put', key: 'todo' }, 400, /value/],
    ['/v1/substates', { action: 'set' }, 400, /states/],
    ['/v1/nothing', undefined, 404, /no such route/],
    ['/package.json', undefined, 404, /no such route/],
  ]) {
    const reply = await call(path, { body });
    expect.soft([path, body, reply.status, reply.text]).toEqual([path, body, status, expect.stringMatching(why)]);
  }
  expect(filesIn(box.store)).toEqual(before);
});

test("edits the board as the user, the set by revision, and dismisses a session's mark", async () => {
  const box = sandbox();
  sampleStore(box);
  const { call } = await serveIn(box);
  await call('/v1/board', { body: { action: 'push', key: 'todo', value: 'Ship' } });
  expect(box.ok(['board', 'get', 'todo']).stdout).toContain('Tag the release\nShip');
  expect((await call('/v1/board', { body: { action: 'put', key: 'progress', value: 'All' } })).status).toBe(409);
  expect((await call('/v1/substates', { body: { action: 'preset', ifRevision: 0 } })).json.states).toHaveLength(2);
  expect((await call('/v1/substates', { body: { action: 'clear', ifRevision: 0 } })).status).toBe(409);
  await call('/v1/sessions/importer/dismiss', { body: { host: 'desk' } });
  expect(box.json(['status']).sessions.find(({ id }) => id === 'importer').dismissed).toBe(true);
});

test('the event stream tells of changes, and ends when its token is rotated', async () => {
  const box = sandbox();
  box.add();
  const reply = await open(await serveIn(box), '/v1/events');
  let heard = '';
  reply.on('data', (chunk) => {
    heard += chunk;
  });
  expect(reply.headers['content-type']).toBe('text/event-stream');
  await until(() => heard.includes('event: alive'));
  heard = '';
  box.add({ title: 'Another?' });
  await until(() => heard.includes('event: changed'));
  await serveIn(box, { args: ['--rotate'] });
  await until(() => reply.complete);
});

test('a missing store or a broken config is never all clear', async () => {
  const box = sandbox();
  const { call } = await serveIn(box);
  expect((await call('/v1/status')).json).toMatchObject({ allClear: false, storeMissing: true });
  box.write(join(box.home, '.config/needs/config.yaml'), 'pears: []');
  for (const path of ['/v1/status', '/v1/events']) expect((await call(path)).text).toMatch(/"error".*pears/);
});
