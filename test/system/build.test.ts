import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, sandbox } from '../support/sandbox';

function copyOfSource() {
  const box = sandbox();
  for (const part of ['schemas', 'scripts', 'src', 'package.json', 'tsconfig.json'])
    fs.cpSync(join(ROOT, part), join(box.project, part), { recursive: true });
  fs.symlinkSync(join(ROOT, 'node_modules'), join(box.project, 'node_modules'));
  const build = () => spawnSync(process.execPath, ['scripts/build.mjs'], { ...box.optionsFor(), encoding: 'utf8' });
  return { box, build };
}

test.each([
  ["import '../../../app/operations/table';", 'contains src/app/operations/'],
  ["try { require('./gone'); } catch {}", 'requires ./gone, which is not bundled'],
  ["require('../../../clients/registry').codex.setup({}, '');", "calls a client's set-up"],
])('the build refuses an everyday command with %s', (line, problem) => {
  const { box, build } = copyOfSource();
  fs.appendFileSync(join(box.project, 'src/faces/cli/commands/add.ts'), line);
  expect(build()).toMatchObject({ status: 1, stderr: expect.stringContaining(problem) });
  expect(fs.existsSync(join(box.project, 'dist'))).toBe(false);
});

test('the build removes what it no longer makes, and leaves the types', () => {
  const { box, build } = copyOfSource();
  const files = ['dist/old.js', 'dist/page/old.css', 'dist/types/index.d.ts'].map((file) => box.write(file, ''));
  expect(build().status).toBe(0);
  expect(files.map((file) => fs.existsSync(file))).toEqual([false, false, true]);
});
