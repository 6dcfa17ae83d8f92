import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, session } from '../../dialogs/waiting';
import { mcpIn } from '../../support/mcp';
import { paired } from '../../support/proof';
import { sandbox } from '../../support/sandbox';
import { serveIn } from '../../support/web';

const ids = ({ entries }) => entries.map(({ id }) => id);

test('the history is in order of closing, pages, and finds a note', () => {
  const box = sandbox();
  const [first, second] = ['Which parser?', 'Which queue?'].map((title) => box.add({ title }).id);
  box.ok(['rule', second, 'y']);
  expect(ids(box.json(['log', '--search', 'valibot']))).toEqual([]);
  box.ok(['rule', first, 'n', '--note', 'we use valibot']);
  const page = box.json(['history', '--limit', '1']);
  expect(page.entries).toMatchObject([{ id: first, type: 'need', chosen: 'Use Postgres', ruling: { key: 'n' } }]);
  expect(ids(box.json(['history', '--before', page.next]))).toEqual([second]);
  expect(box.json(['list', '--all', '--search', 'valibot']).needs).toMatchObject([{ id: first }]);
  box.ok(['rule', second, 'n', '--change', '--note', 'Valibot here too']);
  expect(ids(box.json(['history', '--search', 'valibot', '--since', '1h']))).toEqual([second, first]);
  box.ok(['hold', second]);
  expect(ids(box.json(['history']))).toEqual([first]);
});

test('a default is counted until the person has seen it, on any host', async () => {
  const box = sandbox();
  const [, far] = paired(box, sandbox({ host: 'laptop' }));
  const { id } = box.add({ level: 'optional', default: 'n', decideBy: '2h' });
  box.makeDue(id);
  box.ok(['defaults']);
  box.ok(['history'], { session: 's1' });
  const agent = await mcpIn(box);
  expect(ids(await agent.ok('needs_history'))).toEqual([id]);
  expect(box.ok(['status', '--short']).stdout).toContain('1 took its default');
  fs.mkdirSync(far.store);
  box.ok(['sync', far.store]);
  expect(far.json(['status']).defaulted).toMatchObject([{ id }]);
  far.ok(['history']);
  box.ok(['sync', far.store]);
  expect(box.json(['status']).defaulted).toEqual([]);
});

test('a long history stays whole when its cache is lost', () => {
  const box = sandbox();
  const { id } = box.add();
  box.ok(['withdraw', id], { session: 's1' });
  const text = box.read(join(box.store, `needs/${id}.yaml`));
  for (let count = 1000; count < 1450; count++) {
    const copy = `250101-0900-${count}`;
    box.write(join(box.store, `needs/${copy}.yaml`), text.replaceAll(id, copy));
  }
  const all = ids(box.json(['history', '--limit', '999']));
  expect(all).toHaveLength(451);
  const cache = join(box.home, '.cache');
  const files = fs.readdirSync(cache, { recursive: true }).filter((file) => /inbox\/page-250101$/.test(file));
  expect(files).toHaveLength(1);
  fs.rmSync(join(cache, files[0]));
  expect(ids(box.json(['history', '--limit', '999']))).toEqual(all);
});

test('answered dialogs and replies are listed, and a comment, a path and evidence are found', async () => {
  const { box, ask } = session();
  const dialog = await ask(bash('npm publish'));
  box.ok(['answer', dialog.id, 'deny', '--note', 'Not on a Friday']);
  await dialog.hook.done;
  const reply = box.json(['reply', 's1', 'Tag it on Monday']);
  box.write('src/cart.ts', 'size = 1\n');
  const files = [{ path: 'src/cart.ts', old: '1', new: '2' }];
  const { id } = box.add({ kind: 'edit', evidence: { files, note: 'Measured in staging.' } });
  box.ok(['comment', id, 'Is Kafka affected?']);
  const words = ['kafka', 'cart.ts', 'staging'];
  for (const word of words) expect(box.json(['list', '--search', word]).needs, word).toMatchObject([{ id }]);
  box.ok(['rule', id, 'y']);
  for (const word of words) expect(ids(box.json(['history', '--search', word])), word).toEqual([id]);
  const { entries } = (await (await serveIn(box)).call('/v1/history')).json;
  expect(entries).toMatchObject([
    { id, type: 'need' },
    { id: reply.id, type: 'reply' },
    { id: dialog.id, type: 'dialog', note: 'Not on a Friday' },
  ]);
});

test('a withdrawal counts as seen only once the asker has been told of it', () => {
  const box = sandbox();
  const { id } = box.add();
  box.ok(['rule', id, 'y']);
  box.ok(['ack', id], { session: 's1' });
  box.ok(['hold', id]);
  box.ok(['withdraw', id]);
  expect(box.json(['history']).entries).toMatchObject([{ id, seen: false }]);
  box.ok(['ack', id], { session: 's1' });
  expect(box.json(['history']).entries).toMatchObject([{ id, seen: true }]);
});
