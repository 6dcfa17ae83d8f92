import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mcpIn } from '../../support/mcp';
import { anAsk, filesIn, sandbox } from '../../support/sandbox';

const replacing = (path: string, content = 'x\n') =>
  anAsk({ evidence: { files: [{ path, content }], note: 'All of it.' } });

test.each(['sha1', 'sha256'])("the server runs no program that a %s project's git config names", async (format) => {
  const box = sandbox();
  const mark = join(box.home, 'ran');
  box.git('init', '-q', `--object-format=${format}`);
  for (const name of ['clean.js', 'crlf.js', 'changed.js']) box.write(name, 'one\ntwo\n');
  box.write('.gitattributes', '*.js filter=own\n');
  box.git('add', '.');
  box.git('commit', '-qm', 'Start');
  box.git('config', 'filter.own.clean', `touch '${mark}'; cat`);
  box.git('config', 'core.fsmonitor', `touch '${mark}'`);
  box.write('crlf.js', 'one\r\ntwo\r\n');
  box.write('changed.js', 'one\nsix\n');
  fs.utimesSync(join(box.project, 'clean.js'), 1, 1);
  const mcp = await mcpIn(box, { session: 's1' });
  const kindOf = async (path: string) =>
    (await mcp.ok('needs_add', { ...replacing(path), title: `Redo ${path}?` })).kind;

  expect(await kindOf('clean.js')).toBe('edit');
  expect(await kindOf('crlf.js')).toBe('edit');
  expect(await kindOf('changed.js')).toBe('irreversible');
  expect(fs.existsSync(mark)).toBe(false);
});

test.each([
  ['.env', 'MAILER=swordfish\n'],
  ['.pgpass', 'db:5432:shop:app:swordfish\n'],
])("replacing the project's own %s neither returns nor stores its values", async (path, text) => {
  const box = sandbox();
  box.write(path, text);
  const mcp = await mcpIn(box, { session: 's1' });
  const refusal = await mcp.refusal('needs_add', replacing(path));

  expect(refusal).toContain('may be secrets');
  expect(refusal + JSON.stringify(filesIn(box.store))).not.toContain('swordfish');
});
