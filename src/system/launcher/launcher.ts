import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { NeedsError, orNothing } from '../../domain/errors';
import { shellWord, wordsOf } from '../../domain/text/shell-words';
import { expandPath, homeOf } from '../files/places';
import { realPathOf } from '../files/work-files';
import type { FileWrite } from '../files/write-work-files';
import { type Environment, findProgram, isProgram, pathFolders } from '../programs/run';
import { scriptPath } from '../programs/self';
import { unguarded } from './guards';
import { passesTrial } from './trial';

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

/** What the launcher would run, or what it would fail to find. This starts no process. */
function launcherTarget(launcher: string, env: Environment): { node: string; script: string } | { lost: string } {
  if (!isProgram(launcher)) return { lost: launcher };
  const found = linesIn(pathsFile(launcher, 'found'));
  if (found?.[0] && found[1] && isProgram(found[0]) && existsSync(found[1]))
    return { node: found[0], script: found[1] };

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
  const present = isProgram(node) ? node : findProgram('node', folders.join(delimiter));
  return present && !hasFailed ? { node: present, script } : { lost: 'a working Node' };
}

/** The same text on every machine. What differs is in the two files beside it. */
function launcherScript(): string {
  const [major, minor] = OLDEST_NODE;
  const inHome = HOME_FOLDERS.map((folder) => `"$HOME"/${folder.replaceAll(' ', '\\ ')}`).join(' \\\n  ');
  return `#!/bin/sh
# Written by "needs setup". Hooks, cron and tmux name this file, so that they outlast an upgrade of Node or of needs.
# Beside it, "installed" holds what set-up ran with, and "found" what worked last.
# For a hook it fails with status 1, as a client may take any other for an order to block.
here=\${0%/*}

# The usual case starts no other process. A tick has time to spare, so it always checks that Node still works.
if [ "$1" != tick ] && { IFS= read -r node && IFS= read -r script; } 2>/dev/null <"$here/found" &&
  [ -x "$node" ] && [ -f "$script" ] && ! [ "$node" -nt "$here/found" ]; then
  [ "$1 $2" = 'hook statusline' ] || exec "$node" "$script" "$@"
  "$node" "$script" "$@" && exit
fi

node= script= folders= versions=
{ IFS= read -r node; IFS= read -r script; IFS= read -r folders; } 2>/dev/null <"$here/installed"
for folder in "\${node%/*/bin/node}"/*/bin ${inHome}; do
  [ -d "$folder" ] && versions=$folder:$versions
done

# Prints the first answer that the function $1 gives for a folder.
search() (
  set -f
  IFS=:
  all=\${node%/*}:$PATH:$versions$folders
  for folder in $all; do
    case $folder in /*) "$1" "$folder" </dev/null 2>/dev/null && exit ;; esac
  done
  exit 1
)
# A version manager's shim gives the Node behind it.
working_node() {
  [ -x "$1/$name" ] && answer=$("$1/$name" -p 'const [major, minor] = process.versions.node.split(".").map(Number);
    major > ${major} || (major === ${major} && minor >= ${minor}) ? process.execPath : ""') && [ -x "$answer" ] && printf %s "$answer"
}
our_script() {
  [ -f "$1/needs" ] && answer=$("$node" -p 'fs.realpathSync(process.argv[1])' "$1/needs") &&
    [ -f "\${answer%/bin/needs.js}/dist/launch.js" ] && printf %s "$answer"
}

name=\${node##*/}
if ! node=$(search working_node || { name=node; search working_node; }); then
  lost='Node ${major}.${minor} or later'
elif ! [ -f "$script" ] && ! script=$(search our_script); then
  lost='the needs program'
else
  [ "$1 $2" = 'hook --check' ] ||
    { printf '%s\\n' "$node" "$script" >"$here/found.$$" && command -p mv -f "$here/found.$$" "$here/found"; } 2>/dev/null
  exec "$node" "$script" "$@"
fi

# An empty file tells "needs status" that the hooks cannot run.
true 2>/dev/null >"$here/found"
echo "needs: $lost was not found. Install it, and run: needs setup launcher" >&2
case "$1 $2 $3" in
  'hook statusline --wrap') /bin/sh -c "$4"; exit 0 ;;
  'hook statusline '* | 'status --short '*) echo "needs cannot run: $lost was not found"; exit 0 ;;
  'hook '*) exit 1 ;;
esac
exit 127
`;
}

export function ownNode(): string {
  const links = SYSTEM_FOLDERS.map((folder) => `${folder}/node`);
  return links.find((path) => realPathOf(path) === process.execPath) ?? process.execPath;
}

/** The launcher and the two files beside it, for this Node and this copy of `needs`. */
export function launcherFiles(env: Environment): { path: string; text: string; mode: number }[] {
  const launcher = launcherPath(env);
  const onPath = ['node', 'needs'].flatMap((name) => findProgram(name, env.PATH) ?? []).map((path) => dirname(path));
  const folders = [...new Set([...onPath, ...SYSTEM_FOLDERS])].join(delimiter);
  const textOf = (...more: string[]): string => `${[ownNode(), scriptPath(), ...more].map(oneLine).join('\n')}\n`;
  return [
    { path: launcher, text: launcherScript(), mode: 0o700 },
    { path: pathsFile(launcher, 'installed'), text: textOf(folders), mode: 0o600 },
    { path: pathsFile(launcher, 'found'), text: textOf(), mode: 0o600 },
  ];
}

/** What is missing or out of date, to be written together with the entries that name the launcher. */
export function launcherWrites(env: Environment): FileWrite[] {
  const files = launcherFiles(env);
  const isCurrent = files.every(({ path, text }) => orNothing(() => readFileSync(path, 'utf8')) === text);
  if (isCurrent && isProgram(launcherPath(env))) return [];
  return files.map(({ path, text, mode }) => ({ path, bytes: Buffer.from(text), mode }));
}

/** A run of `needs` as it is written in another program's settings. */
export interface Invocation {
  variables: Record<string, string>;
  /** The launcher, or a `needs` written by hand. Two words are Node and the script, which set-up replaces. */
  program: string[];
  args: string[];
  dir: string | undefined;
}

export const XDG_VARIABLES = ['XDG_DATA_HOME', 'XDG_CONFIG_HOME', 'XDG_CACHE_HOME', 'XDG_STATE_HOME'];
const ENV = '/usr/bin/env';

/** This program with this store, host and config, however little of the environment its caller passes on. */
export function ownInvocation(place: { env: Environment; cwd: string; dir?: string | undefined }): Invocation {
  const { env, cwd, dir } = place;
  const absolute = (path: string | undefined): string | undefined => (path ? expandPath(path, cwd, env) : undefined);
  const named = [
    ['NEEDS_HOST', env.NEEDS_HOST?.trim()],
    ['NEEDS_CONFIG', absolute(env.NEEDS_CONFIG)],
    ...XDG_VARIABLES.filter((name) => isAbsolute(env[name] ?? '')).map((name) => [name, env[name]]),
  ];
  return {
    variables: Object.fromEntries(named.filter(([, value]) => value)),
    program: [launcherPath(env)],
    args: [],
    dir: absolute(dir ?? env.NEEDS_DIR),
  };
}

export function argvOf({ program, dir }: Invocation, args: string[]): string[] {
  return [...program, ...args, ...(dir ? ['--dir', dir] : [])];
}

export function commandOf(invocation: Invocation, args: string[]): string {
  const settings = Object.entries(invocation.variables).map(([name, value]) => `${name}=${value}`);
  const argv = argvOf(invocation, args);
  return (settings.length > 0 ? [ENV, ...settings, ...argv] : argv).map(shellWord).join(' ');
}

/** For a crontab or a tmux config, where a second line would be a second command. */
export function oneLine(command: string): string {
  if (!/[\r\n]/.test(command)) return command;
  throw new NeedsError('usage', `A path or name holds a line break: ${command}`, 'Rename it, or use a link to it.');
}

/** What a command line says, if it runs `needs` and, but for a guard, does nothing else. */
export function invocationIn(command: unknown): Invocation | undefined {
  return typeof command === 'string' ? invocationOf(wordsOf(unguarded(command)) ?? []) : undefined;
}

export function invocationOf(words: string[]): Invocation | undefined {
  const rest = words.slice(basename(words[0] ?? '') === 'env' ? 1 : 0);
  const variables: Record<string, string> = {};
  while (/^\w+=/.test(rest[0] ?? '')) {
    const [name = '', ...value] = (rest.shift() as string).split('=');
    variables[name] = value.join('=');
  }
  const program = rest.splice(0, /^node(js)?[\d.-]*$/.test(basename(rest[0] ?? '')) ? 2 : 1);
  if (!/^needs(\.js)?$/.test(basename(program.at(-1) ?? ''))) return undefined;
  const dir = rest.includes('--dir') ? rest.splice(rest.indexOf('--dir'), 2)[1] : undefined;
  return { variables, program, args: rest, dir };
}

/** The script that an installed command would run, or the first thing that it would fail to find. */
export function targetOf({ program }: Invocation, env: Environment): { script: string } | { lost: string } {
  const [first = ''] = program;
  if (isLauncher(first)) {
    const target = launcherTarget(first, env);
    if ('lost' in target || passesTrial(first, target.node, target.script, env)) return target;
    const isIntact = linesIn(first)?.join('\n') === launcherScript();
    return {
      lost: isIntact ? `a working needs (install ${join(target.script, '../..')} again)` : 'a working launcher',
    };
  }
  const paths = program.map((word) => (isAbsolute(word) ? word : findProgram(word, env.PATH)) ?? '');
  const lost = program.find((_, index) => !(index === 0 ? isProgram : existsSync)(paths[index] ?? ''));
  return lost === undefined ? { script: paths.at(-1) ?? '' } : { lost };
}

const JSON_STRING = /"(?:[^"\\\n]|\\.)*"/g;

/** Our hooks, one for each program and store. They are found by their text, so the set-up code is not needed. */
export function hooksIn(file: string): Invocation[] {
  const strings = orNothing(() => readFileSync(file, 'utf8').match(JSON_STRING)) ?? [];
  const hooks = [...new Set(strings.filter((text) => text.includes(' hook ')))]
    .flatMap((text) => orNothing(() => invocationIn(JSON.parse(text))) ?? [])
    .filter(({ args }) => args[0] === 'hook');
  return [...new Map(hooks.map((hook) => [`${hook.program} ${hook.dir}`, hook])).values()];
}
