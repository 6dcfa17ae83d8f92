// Builds all that a package contains. npm runs it on `npm ci`, on `npm pack` and on an install from a git URL.
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** Prints to stderr only: stdout belongs to `npm pack`. */
function node(...args) {
  execFileSync(process.execPath, args, { stdio: ['ignore', 2, 2] });
}

/**
 * To prepare `npm install -g git+URL`, npm installs in a temporary clone with `--global` still on. That swaps the
 * folder it is about to unpack into for a link to the clone, which it then deletes. Put the folder back.
 */
function undoLinkToClone() {
  const { _PACOTE_NO_PREPARE_: cloning, npm_config_global_prefix: prefix, npm_package_name: name } = process.env;
  if (!cloning || !prefix || !name) return;
  const target = join(prefix, 'lib/node_modules', name);
  const isLink = lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink();
  if (!isLink || !existsSync(target) || realpathSync(target) !== process.cwd()) return;
  unlinkSync(target);
  mkdirSync(target);
}

undoLinkToClone();
// A global install, from a folder or a git URL, brings no devDependencies.
if (!existsSync('node_modules/esbuild') || !existsSync('node_modules/typescript')) {
  const local = ['--global=false', '--location=project', `--prefix=${process.cwd()}`];
  node(process.env.npm_execpath, 'ci', ...local, '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
}
node('scripts/build.mjs');
rmSync('dist/types', { recursive: true, force: true });
node('node_modules/typescript/bin/tsc', '--project', 'scripts/tsconfig.types.json');
