import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { orNothing } from '../../domain/errors';
import { homeOf } from '../files/places';
import { type Environment, findProgram, isProgram, pathFolders } from '../programs/run';

export const OLDEST_NODE = [20, 19] as const;
/** Under the home folder: where version managers keep each Node, and where they put their shims. */
export const HOME_FOLDERS = [
  '.nvm/versions/node/*/bin',
  '.config/nvm/versions/node/*/bin',
  '.local/share/fnm/node-versions/*/installation/bin',
  'Library/Application Support/fnm/node-versions/*/installation/bin',
  '.fnm/node-versions/*/installation/bin',
  '.local/share/mise/installs/node/*/bin',
  '.asdf/installs/nodejs/*/bin',
  '.nodenv/versions/*/bin',
  '.volta/tools/image/node/*/bin',
  '.volta/bin',
  '.nix-profile/bin',
  '.npm-global/bin',
  '.local/bin',
];
/** A package manager's link to Node here outlasts an upgrade, which removes the versioned folder behind it. */
export const SYSTEM_FOLDERS = ['/opt/homebrew/bin', '/home/linuxbrew/.linuxbrew/bin', '/usr/local/bin', '/usr/bin'];

/** No variable moves it, so that another machine can name it too. It is outside the store, which agents may write. */
export const LAUNCHER_IN_HOME = '.local/libexec/needs/needs';

/** The shell script that finds a working Node and runs `needs` with it. */
export function launcherPath(env: Environment): string {
  return join(homeOf(env), LAUNCHER_IN_HOME);
}

export function isLauncher(path: string): boolean {
  return path.endsWith(`/${LAUNCHER_IN_HOME}`);
}

/** Beside the launcher: Node, the script and (for `installed`) more folders to search, a line each. */
export function pathsFile(launcher: string, name: 'installed' | 'found'): string {
  return join(dirname(launcher), name);
}

function linesIn(file: string): string[] | undefined {
  return orNothing(() => readFileSync(file, 'utf8').split('\n'));
}

function expand(base: string, pattern: string): string[] {
  const [above = '', below] = pattern.split('*');
  if (below === undefined) return [join(base, above)];
  const names = orNothing(() => readdirSync(join(base, above))) ?? [];
  return names.reverse().map((name) => join(base, above, name, below));
}

function scriptIn(folder: string): string[] {
  const script = orNothing(() => realpathSync(join(folder, 'needs')));
  return script?.endsWith('/bin/needs.js') && existsSync(join(script, '../../dist/launch.js')) ? [script] : [];
}

/** The script that the launcher would run, or what it would fail to find. This starts no process. */
export function launcherTarget(launcher: string, env: Environment): { script: string } | { lost: string } {
  if (!isProgram(launcher)) return { lost: launcher };
  const found = linesIn(pathsFile(launcher, 'found'));
  if (found?.[1] && isProgram(found[0] ?? '') && existsSync(found[1])) return { script: found[1] };

  const [node = '', installed = '', more] = linesIn(pathsFile(launcher, 'installed')) ?? [];
  const folders = [
    ...pathFolders(`${dirname(node)}${delimiter}${env.PATH ?? ''}`),
    ...HOME_FOLDERS.flatMap((pattern) => expand(homeOf(env), pattern)),
    ...(node.endsWith('/bin/node') ? expand(join(node, '../../..'), '*/bin') : []),
    ...pathFolders(more),
  ];
  const script = existsSync(installed) ? installed : folders.flatMap(scriptIn)[0];
  if (!script) return { lost: installed || 'needs' };
  // The launcher empties `found` when its own search fails, as when every Node is too old or broken.
  const hasFailed = found?.[0] === '';
  const hasNode = isProgram(node) || findProgram('node', folders.join(delimiter));
  return hasNode && !hasFailed ? { script } : { lost: 'a working Node' };
}
