import { mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clientNamed } from '../../src/clients/all';
import { sandbox } from '../support/sandbox';

const FILE = `${'// lead\n'.repeat(9)}  if (a) {\n    verify = true; // x\n  }\n${'  rest\n'.repeat(8)}  verify = true;\n`;
const FIRST =
  ' // lead\n // lead\n   if (a) {\n-    verify = true; // x\n+    verify = false; // x\n   }\n   rest\n   rest\n';
const HUNK = `@@ -8,7 +8,7 @@\n${FIRST}`;

function contentOf(client, payload, text = FILE) {
  const box = sandbox();
  box.write('a.ts', text);
  return clientNamed(client).readDialog({ cwd: box.project, ...payload }, box.env).content;
}
const call = (tool_name, tool_input) => ({ hook_event_name: 'PermissionRequest', tool_name, tool_input });
const claudeDiff = (tool, input, text) =>
  contentOf('claude', call(tool, { file_path: 'a.ts', ...input }), text).files[0].diff;
const edit = (old_string, new_string, replace_all = false) => ({ old_string, new_string, replace_all });

test("Claude Code's edit of part of a line shows the whole line, its number and its neighbours", () => {
  expect(claudeDiff('Edit', edit('true; //', 'false; //'))).toBe(HUNK);
});

test('each place of a replace_all is shown, and a `$` in the new text is no pattern', () => {
  const diff = claudeDiff('Edit', edit('true', '$&', true));
  expect(diff.match(/^[@+].*/gm)).toEqual([
    '@@ -8,7 +8,7 @@',
    '+    verify = $&; // x',
    '@@ -18,4 +18,4 @@',
    '+  verify = $&;',
  ]);
});

test('several edits are shown as what they come to', () => {
  expect(claudeDiff('MultiEdit', { edits: [edit('true; //', 'maybe; //'), edit('maybe', 'false')] })).toBe(HUNK);
});

test('an edit that is written with LF finds its lines in a file of CRLF', () => {
  const diff = claudeDiff('Edit', edit('{\n    verify = true', '{\n    verify = false'), FILE.replaceAll('\n', '\r\n'));
  expect(diff).toBe(`@@ -8,7 +8,7 @@\n${FIRST.replaceAll('\n', '\r\n')}`);
});

test.each(['not there', 'true'])('an edit of %j, which has no single place, claims no line number', (old) => {
  expect(claudeDiff('Edit', edit(old, 'b'))).toBe(`@@ its place in the file is not known @@\n-${old}\n+b\n`);
});

test("Codex's patch is shown with the file's lines and numbers", () => {
  const body = '@@   if (a) {\n-    verify = true; // x\n+    verify = false; // x\n';
  const command = `*** Begin Patch\n*** Update File: a.ts\n${body}*** Delete File: b.ts\n*** End Patch`;
  expect(contentOf('codex', call('apply_patch', { command })).files.map(({ diff }) => diff)).toEqual([
    HUNK,
    '*** Delete File: b.ts\n',
  ]);
});

const opencode = (metadata) => ({ type: 'permission.asked', properties: { permission: 'edit', metadata } });

test("OpenCode's diff gets back the indentation that it took off", () => {
  const diff = 'Index: a.ts\n@@ -10,2 +10,2 @@\n if (a) {\n-  verify = true; // x\n+  verify = false; // x\n';
  expect(contentOf('opencode', opencode({ filepath: 'a.ts', diff })).files[0].diff).toBe(
    '@@ -10,2 +10,2 @@\n   if (a) {\n-    verify = true; // x\n+    verify = false; // x\n',
  );
});

test("OpenCode's patch is shown file by file, without the rest of their text", () => {
  const files = [{ filePath: 'a.ts', before: FILE, after: FILE.replace('true', 'false'), type: 'update' }];
  expect(contentOf('opencode', opencode({ filepath: 'a.ts', diff: '', files }))).toMatchObject({
    files: [{ diff: HUNK }],
    details: [],
  });
});

test('a new file in a new folder under a link is shown with the place that it leads to', () => {
  const box = sandbox();
  const outside = join(box.env.HOME, 'outside');
  mkdirSync(outside);
  symlinkSync(outside, join(box.project, 'docs'));
  const payload = { cwd: box.project, ...call('Write', { file_path: 'docs/new/a.txt', content: 'a\n' }) };
  const [{ leadsTo }] = clientNamed('claude').readDialog(payload, box.env).content.files;
  expect(leadsTo).toBe(join(realpathSync(outside), 'new/a.txt'));
});
