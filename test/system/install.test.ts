import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { mcpIn } from '../support/mcp';
import { anAsk, ROOT, sandbox, which } from '../support/sandbox';
import { serveIn } from '../support/web';

const SLOW = 600_000;
const scratch = mkdtempSync(join(tmpdir(), 'needs-install-'));
const source = join(scratch, 'source');
const url = `git+file://${source}`;
const env = {
  HOME: scratch,
  PATH: [dirname(process.execPath), dirname(which('npm')), dirname(which('git')), '/usr/bin', '/bin'].join(':'),
  npm_config_audit: 'false',
  npm_config_prefer_offline: 'true',
  ...registrySettings(),
};

/** All that passes from the real environment: how npm reaches its registry. */
function registrySettings() {
  const get = (key) => execFileSync('npm', ['config', 'get', key], { encoding: 'utf8' }).trim();
  const settings = ['registry', 'cafile', 'cache'].map((key) => [`npm_config_${key}`, get(key)]);
  const network = Object.entries(process.env).filter(([name]) =>
    /^(NODE_EXTRA_CA_CERTS|(https?|no)_proxy)$/i.test(name),
  );
  return Object.fromEntries([...settings.filter(([, value]) => value !== 'null'), ...network]);
}

function run(cwd, program, ...args) {
  return execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 26 });
}

function projectWith(name, spec) {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{"private": true, "type": "module"}');
  run(project, 'npm', 'install', spec);
  return project;
}

function expectWorking(project, program, installed) {
  expect(run(project, program, 'demo')).toContain('Raise the pool size to 20?');
  expect(readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(/^commander .*\(MIT\)$/m);
}

function expectWorkingIn(project) {
  expectWorking(project, join(project, 'node_modules/.bin/needs'), join(project, 'node_modules/needs'));
  const script = `import { openStore } from 'needs';
    const { needs } = openStore('store');
    const { id } = needs.add(${JSON.stringify(anAsk())});
    // @ts-expect-error: the types are real ones, not any
    needs.show(id).noSuchField;
    console.log(needs.withdraw(id).status);`;
  for (const file of ['use.js', 'use.ts']) writeFileSync(join(project, file), script);
  expect(run(project, 'node', 'use.js')).toBe('withdrawn\n');
  expect(existsSync(join(project, 'node_modules/@types/node'))).toBe(false);
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  expect(run(project, 'node', tsc, '--noEmit', '--strict', '--module', 'nodenext', 'use.ts')).toBe('');
}

async function expectServing(script) {
  const box = sandbox();
  const { call } = await serveIn(box, { script });
  const assets = [...(await call('/')).text.matchAll(/(?:href|src)="([^"]+)"/g)].map(([, path]) => `/${path}`);
  expect(assets).toEqual(['/icon.svg', '/icon.png', '/manifest.json', '/app.css', '/app.js']);
  for (const path of [...assets, '/v1/info']) expect((await call(path)).status, path).toBe(200);
  expect(await (await mcpIn(box, { script })).ok('needs_status')).toMatchObject({ needsYou: 0 });
}

beforeAll(() => {
  const files = run(ROOT, 'git', 'ls-files', '-zco', '--exclude-standard').split('\0');
  for (const file of files) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(source, file));
  run(source, 'git', 'init');
  run(source, 'git', 'add', '.');
  run(source, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Copy');
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test('the lock file names no registry', () => {
  expect(readFileSync(join(source, 'package-lock.json'), 'utf8')).not.toContain('"resolved"');
});

test('installs globally from a git URL', { timeout: SLOW }, async () => {
  const prefix = join(scratch, 'global');
  run(scratch, 'npm', 'install', '-g', '--prefix', prefix, url);
  expectWorking(scratch, join(prefix, 'bin/needs'), join(prefix, 'lib/node_modules/needs'));
  await expectServing(join(prefix, 'lib/node_modules/needs/bin/needs.js'));
});

test('installs into a project from a git URL', { timeout: SLOW }, () => {
  expectWorkingIn(projectWith('from-git', url));
});

test('installs into a project from a tarball', { timeout: SLOW }, async () => {
  const tarball = run(source, 'npm', 'pack', '--silent').trim();
  const project = projectWith('from-tarball', join(source, tarball));
  expectWorkingIn(project);
  await expectServing(join(project, 'node_modules/needs/bin/needs.js'));
});
