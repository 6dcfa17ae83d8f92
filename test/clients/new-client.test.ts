import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { anAsk, ROOT, sandbox, until } from '../support/sandbox';

function copyOfSource(box) {
  const root = join(box.home, 'needs');
  for (const part of ['.ci', 'bin', 'schemas', 'scripts', 'src', 'package.json', 'tsconfig.json'])
    fs.cpSync(join(ROOT, part), join(root, part), { recursive: true });
  fs.symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'));
  return root;
}

function addAcme(root) {
  fs.cpSync(join(ROOT, 'test/clients/acme'), join(root, 'src/clients/acme'), { recursive: true });
  fs.appendFileSync(join(root, 'src/clients/registry.ts'), "export { acme } from './acme/acme';\n");
}

test('one folder and one line add a client', async () => {
  const box = sandbox();
  const root = copyOfSource(box);
  addAcme(root);
  execFileSync(process.execPath, ['scripts/build.mjs'], { cwd: root, env: box.env });
  const needs = (args, options) => box.start(args, { ...options, script: join(root, 'bin/needs.js') }).done;
  const hook = (event) => needs(['hook', 'acme'], { input: JSON.stringify({ chat: 'a1', ...event }) });
  const checks = async () => (await needs(['doctor', '--json'])).json.checks.filter(({ name }) => /^acme/.test(name));
  fs.chmodSync(box.write(join(box.bin, 'acme'), '#!/bin/sh\necho "$@" > "$HOME/woken"\n'), 0o755);

  expect(await checks()).toMatchObject([{ name: 'acme.skill', status: 'broken' }, { status: 'broken' }]);
  expect((await needs(['setup', 'acme'])).status).toBe(0);
  expect(await checks()).toMatchObject([{ status: 'ok' }, { name: 'acme.mcp', status: 'ok' }]);

  const asAgent = { env: { ACME_CHAT: 'a1' } };
  const { id, pane } = (await needs(['add', '--from', '-', '--json'], { ...asAgent, input: JSON.stringify(anAsk()) }))
    .json;
  expect(pane.sessionId).toBe('a1');
  expect((await needs(['rule', id, 'y'], asAgent)).status).toBe(3);

  await hook({ what: 'over', said: 'Should I use Redis or Postgres?' });
  const { sessions } = (await needs(['status', '--json'])).json;
  expect(sessions).toMatchObject([{ id: 'a1', agent: 'acme', mark: 'needs-you', health: 'alive' }]);

  await needs(['rule', id, 'n']);
  const woken = join(box.home, 'woken');
  await until(() => fs.existsSync(woken) && box.read(woken).includes(id));
  expect((await hook({ what: 'go' })).stdout).toMatch(/^NOTES \[".*the person chose n/);
  expect((await hook({ what: 'go' })).stdout).toBe('');

  await needs(['setup', 'acme', '--remove']);
  expect(fs.readdirSync(join(box.home, '.acme'))).not.toContain('needs');
});

test('the lint refuses a client named outside its folder, and import circles', () => {
  const box = sandbox();
  const root = copyOfSource(box);
  addAcme(root);
  const run = (...args) => spawnSync(process.execPath, args, { cwd: root, env: box.env, encoding: 'utf8' });
  const write = (file, text) => box.write(join(root, 'src', file), text);
  write('domain/one.ts', "import type { Two } from './two';\n// As Acme does.\nexport type One = Two[];\n");
  write('domain/two.ts', "import type { One } from './one';\nexport type Two = { one: One };\n");
  write('app/sessions/up.ts', "export { fleetStatus } from '../status/status';\n");

  const names = run('.ci/client-names.js');
  expect(names).toMatchObject({ status: 1, stderr: expect.stringMatching(/^src\/domain\/one.ts:2: [^\n]+\n$/) });
  const imports = run(
    'node_modules/.bin/depcruise',
    'src/domain/one.ts',
    'src/app/sessions',
    '--config',
    '.ci/import-rule.js',
  );
  expect(imports.stdout).toMatch(/no-cycles: src\/domain\/one.ts/);
  expect(imports.stdout).toMatch(/no-cycles-between-app-folders: src\/app\/sessions/);
});
