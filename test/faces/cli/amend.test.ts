import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { minutesLater } from '../../support/clock';
import { paired } from '../../support/proof';
import { anAsk, sandbox, until } from '../../support/sandbox';
import { serveIn } from '../../support/web';
import { addEdit, OPTIONAL, tryAdd } from './asks';

const ASKER = { session: 's1' };
const png = (text) => Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), Buffer.from(text)]);
const pictureFile = (box, { hash }) => join(box.store, 'pictures', `${hash}.json`);

test('an amendment keeps the rest, says what changed, and refuses a ruling on what was shown', () => {
  const box = sandbox();
  const { id, digest, title, evidence } = addEdit(box);
  box.ok(['amend', id, '--title', 'Raise it now?'], ASKER);
  const amended = box.json(['amend', id, '--why', 'It got worse.'], ASKER);
  expect(amended).toMatchObject({ id, title: 'Raise it now?', evidence, amended: { count: 2 } });
  expect(amended.amended.changes).toMatchObject([{ field: 'why' }, { field: 'title', from: title }]);
  expect(box.run(['show', id]).stdout).toContain(`title: was “${title}”`);
  expect(box.run(['rule', id, 'y', '--digest', digest]).stderr).toContain('has changed since');
  expect(box.run(['amend', id, '--why', 'Mine.'], { session: 's2' }).stderr).toContain('Only its asker');
  box.write('pool.ts', 'size = 11\n');
  expect(box.run(['amend', id, '--why', 'Again.'], ASKER).stderr).toContain('no longer matches');
  box.ok(['rule', id, 'n']);
  expect(box.run(['amend', id, '--why', 'Late.'], ASKER).stderr).toContain('it is closed');
});

test('an amendment passes the rules of add, and sheds neither time nor a hold', () => {
  const box = sandbox();
  const { id } = box.add(OPTIONAL);
  expect(box.run(['amend', id, '--note', 'It runs DROP TABLE users.'], ASKER).stderr).toContain('cannot be optional');
  box.ok(['hold', id]);
  expect(box.json(['amend', id, '--why', 'Other words.'], ASKER).held).toBe(true);
  box.makeDue(id);
  expect(box.run(['amend', id, '--default', 'n'], ASKER).stderr).toContain('at least 5m away');
  expect(box.json(['defaults']).taken).toEqual([]);
  expect(box.json(['amend', id, '--level', 'blocking'], ASKER)).toMatchObject({ default: '', decideBy: '' });
  expect(box.json(['hold', id, '--release']).held).toBe(false);
  expect(box.json(['amend', id, '--why', 'Yet others.'], ASKER).held).toBe(false);
  expect(box.json(['rule', id, 'y'])).toMatchObject({ status: 'ruled', disputed: false });
});

test("the person's word on an amended form holds against a repeat of it", () => {
  const box = sandbox();
  const { id } = box.add();
  box.ok(['amend', id, '--title', 'Move the cache to Redis?'], ASKER);
  box.ok(['rule', id, 'n']);
  expect(tryAdd(box, { ...OPTIONAL, title: 'Move the cache to Redis?' }).stdout).toContain('not shown to agree');
  const other = box.add({ ...OPTIONAL, title: 'Something else?' });
  expect(box.run(['amend', other.id, '--title', 'Move the cache to Redis?'], ASKER).stderr).toContain(id);
});

test('a key keeps a job to one need and one picture, until that need is closed', () => {
  const box = sandbox();
  const run = (percent, session) => {
    box.write('graph.png', png(String(percent).repeat(5000)));
    return box.add({ ...OPTIONAL, key: 'disk', title: `Disk at ${percent}%?`, attach: ['graph.png'] }, { session });
  };
  const [first, second, third] = [run(93, 'a'), run(94, 'b'), run(94, 'b')];
  expect(third).toMatchObject({ id: first.id, revision: second.revision, decideBy: second.decideBy });
  expect(third.pane.sessionId).toBe('b');
  expect(statSync(pictureFile(box, first.pictures[0])).size).toBeLessThan(400);
  box.ok(['rule', first.id, 'y']);
  expect(run(95, 'b').id).not.toBe(first.id);
});

test('jobs that ask under one key at once all pass, and leave one need', async () => {
  const box = sandbox();
  const start = (title) =>
    box.start(['add', '--from', '-'], { input: JSON.stringify(anAsk({ key: 'disk', title })) }).done;
  const ended = await Promise.all(['91%?', '92%?', '93%?'].map(start));
  expect(ended.map(({ status }) => status)).toEqual([0, 0, 0]);
  const { needs } = box.json(['list']);
  expect(needs).toHaveLength(1);
  expect(box.json(['show', needs[0].id]).amended.count).toBe(2);
});

test('bad pictures and links are all named, and nothing is written', () => {
  const box = sandbox();
  box.write('text.png', '<svg/>');
  box.write('large.png', png('x'.repeat(2 ** 21)));
  const links = ['file:///notes.txt', 'https://me:word@example.com/'];
  const { stdout } = tryAdd(box, { attach: ['text.png', 'large.png', 'none.png'], links });
  for (const words of ['not a PNG', '2 MiB', 'no such file', 'not an http', 'a login']) expect(stdout).toContain(words);
  expect(existsSync(join(box.store, 'pictures'))).toBe(false);
});

test('a picture is stored once, synced, opened, and said to be damaged or missing', async () => {
  const [box, far] = paired(sandbox(), sandbox({ host: 'laptop' }));
  box.write('shot.png', png('one'));
  const { id, pictures } = box.add({ attach: ['shot.png'], links: ['https://example.com/a b'] });
  const other = box.add({ title: 'Another?', attach: ['shot.png'] });
  expect(box.json(['amend', other.id, '--attach', ''], ASKER).pictures).toEqual([]);
  expect(readdirSync(join(box.store, 'pictures'))).toHaveLength(1);
  far.ok(['sync', box.store]);
  writeFileSync(join(far.project, 'xdg-open'), '#!/bin/sh\necho "$1" >> opened\n', { mode: 0o755 });
  far.ok(['show', id, '--open'], { env: { DISPLAY: ':none', PATH: far.project } });
  await until(() => existsSync(join(far.project, 'opened')) && far.read('opened').split('\n').length === 3);
  const [path, link] = far.read('opened').trim().split('\n').sort();
  expect([readFileSync(path), link]).toEqual([png('one'), 'https://example.com/a%20b']);

  const file = pictureFile(far, pictures[0]);
  writeFileSync(
    file,
    JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), data: png('two').toString('base64') }),
  );
  expect(far.run(['show', id]).stdout).toContain('shot.png is damaged');
  far.ok(['sync', box.store]);
  expect(far.json(['show', id]).pictures[0].state).toBe('present');
  rmSync(file);
  expect(far.run(['show', id]).stdout).toContain('shot.png is missing');
});

test('the route gives a picture as its type, and only with a token', async () => {
  const box = sandbox();
  box.write('shot.jpg', png('one'));
  const { id, pictures } = box.add({ attach: ['shot.jpg'] });
  const { origin, readToken } = await serveIn(box);
  const url = `${origin}/v1/needs/${id}/pictures/${pictures[0].hash}`;
  const headers = { authorization: `Bearer ${readToken}` };
  const reply = await fetch(url, { headers });
  expect([reply.headers.get('content-type'), Buffer.from(await reply.arrayBuffer())]).toEqual([
    'image/png',
    png('one'),
  ]);
  expect((await fetch(url)).status).toBe(401);
  rmSync(pictureFile(box, pictures[0]));
  expect((await fetch(url, { headers })).status).toBe(404);
});

test.each(['before', 'after'])('a hold that was released %s an amendment lets the default come', (when) => {
  const box = sandbox();
  const { id } = box.add(OPTIONAL);
  box.ok(['hold', id]);
  if (when === 'before') box.ok(['hold', id, '--release']);
  box.ok(['amend', id, '--why', 'It got worse.'], ASKER);
  if (when === 'after') box.ok(['hold', id, '--release']);
  expect(box.json(['defaults'], minutesLater(121))).toMatchObject({ left: [], taken: [{ id }] });
  expect(box.json(['show', id]).status).toBe('defaulted');
});

test('a diff that is in the files is not replaced, and its successor does not count as applied', () => {
  const box = sandbox();
  const { id } = addEdit(box);
  box.ok(['rule', id, 'y']);
  box.ok(['apply', id], ASKER);
  box.ok(['hold', id]);
  const amend = (old) =>
    box.run(['amend', id, '--from', '-', '--json'], {
      ...ASKER,
      input: JSON.stringify({ evidence: { files: [{ path: 'pool.ts', old, new: '15' }] } }),
    });
  expect(amend('20')).toMatchObject({ status: 3, stdout: expect.stringContaining(`needs revert ${id}`) });
  box.write('pool.ts', 'size = 10\n');
  expect(amend('10').json).toMatchObject({ evidenceState: 'fresh', appliedAt: null });
});

test("an asker's wait does not take the ruling on an ask that replaced its own", async () => {
  const box = sandbox();
  const { id } = box.add({ key: 'deploy' }, ASKER);
  box.ok(['hold', id]);
  const waiting = box.start(['wait', id], ASKER);
  await once(waiting.child.stderr, 'data');
  box.add({ key: 'deploy', title: 'Deploy the other service?' }, { session: 's2' });
  box.ok(['rule', id, 'y']);
  expect(await waiting.done).toMatchObject({ status: 3, stderr: expect.stringContaining('replaced it under the key') });
});
