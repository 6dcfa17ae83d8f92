import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { releasedBuild } from '../support/release';
import { sandbox } from '../support/sandbox';

test('what the released build let through is neither defaulted nor applied, until the person rules', () => {
  const old = sandbox({ install: releasedBuild() });
  const box = sandbox({ store: old.store });
  old.write('main.tf', 'deletion_protection = true\n');
  old.write('draft.md', 'one\ntwo\n');
  const add = (file: object): string =>
    old.add({ kind: 'edit', default: 'y', decideBy: '2h', evidence: { files: [file] } }).id;
  const guarded = add({ path: 'main.tf', old: 'true', new: 'false' });
  const ids = [guarded, add({ path: 'draft.md', content: '' }), add({ path: 'draft.md', content: 'new\n' })];
  for (const id of ids) old.makeDue(id);
  expect(box.json(['defaults']).taken).toEqual([]);
  expect(old.json(['defaults']).taken).toHaveLength(3);
  for (const id of ids) expect(box.run(['apply', id]).status).toBe(3);
  box.ok(['rule', guarded, 'y']);
  expect(box.json(['apply', guarded]).changed).toHaveLength(1);
});

test("a link's recorded target leaves the digest as the released build computes it", () => {
  const box = sandbox();
  const old = sandbox({ install: releasedBuild(), store: box.store, host: 'laptop' });
  box.configure({ trustStore: true });
  fs.symlinkSync(box.write('../a.txt', 'one\n'), join(box.project, 'notes.txt'));
  const { id, digest } = box.add({
    kind: 'edit',
    evidence: { files: [{ path: 'notes.txt', old: 'one', new: 'two' }] },
  });
  expect(old.json(['rule', id, 'y']).digest).toBe(digest);
  expect(box.json(['show', id]).status).toBe('ruled');
});
