import { readFileSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { orNothing } from '../../domain/errors';
import { realPathOf } from '../files/work-files';
import { type FileWrite, writeAllOrNone } from '../files/write-work-files';
import { type Environment, findProgram, isProgram } from '../programs/run';
import { scriptPath } from '../programs/self';
import { oneLine } from '../settings/invocation';
import { HOME_FOLDERS, launcherPath, OLDEST_NODE, pathsFile, SYSTEM_FOLDERS } from './launcher';

const [MAJOR, MINOR] = OLDEST_NODE;
const IN_HOME = HOME_FOLDERS.map((folder) => `"$HOME"/${folder.replaceAll(' ', '\\ ')}`).join(' \\\n  ');

/** The same text on every machine. What differs is in the two files beside it. */
const LAUNCHER_SCRIPT = `#!/bin/sh
# Written by "needs setup". Hooks, cron and tmux name this file, so that they outlast an upgrade of Node or of needs.
# Beside it, "installed" holds what set-up ran with, and "found" what worked last.
# It never exits 2 by itself: a client takes that as an order to block.
here=\${0%/*}

# The usual case starts no other process. A tick has time to spare, so it always checks that Node still works.
if [ "$1" != tick ] && { IFS= read -r node && IFS= read -r script; } 2>/dev/null <"$here/found" &&
  [ -x "$node" ] && [ -f "$script" ] && ! [ "$node" -nt "$here/found" ]; then
  [ "$1 $2" = 'hook statusline' ] || exec "$node" "$script" "$@"
  "$node" "$script" "$@" && exit
fi

node= script= folders= versions=
{ IFS= read -r node; IFS= read -r script; IFS= read -r folders; } 2>/dev/null <"$here/installed"
for folder in "\${node%/*/bin/node}"/*/bin ${IN_HOME}; do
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
    major > ${MAJOR} || (major === ${MAJOR} && minor >= ${MINOR}) ? process.execPath : ""') && [ -x "$answer" ] && printf %s "$answer"
}
our_script() {
  [ -f "$1/needs" ] && answer=$("$node" -p 'fs.realpathSync(process.argv[1])' "$1/needs") &&
    [ -f "\${answer%/bin/needs.js}/dist/launch.js" ] && printf %s "$answer"
}

name=\${node##*/}
if ! node=$(search working_node || { name=node; search working_node; }); then
  lost='Node ${MAJOR}.${MINOR} or later'
elif ! [ -f "$script" ] && ! script=$(search our_script); then
  lost='the needs program'
else
  { printf '%s\\n' "$node" "$script" >"$here/found.$$" && command -p mv -f "$here/found.$$" "$here/found"; } 2>/dev/null
  exec "$node" "$script" "$@"
fi

# An empty file tells "needs status" that the hooks cannot run.
true 2>/dev/null >"$here/found"
echo "needs: $lost was not found. Install it, and run: needs setup launcher" >&2
case "$1 $2 $3" in
  'hook statusline --wrap') /bin/sh -c "$4"; exit 0 ;;
  'hook statusline '* | 'status --short '*) echo "needs cannot run: $lost was not found"; exit 0 ;;
esac
exit 127
`;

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
    { path: launcher, text: LAUNCHER_SCRIPT, mode: 0o700 },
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

/** Writes the launcher, and gives its path. */
export function writeLauncher(env: Environment): string {
  writeAllOrNone(launcherWrites(env));
  return launcherPath(env);
}
