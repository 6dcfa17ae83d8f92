import { readFileSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { orNothing } from '../../domain/errors';
import { findProgram, isProgram } from '../find-program';
import type { Environment } from '../programs';
import { scriptPath } from '../self';
import { oneLine } from '../settings/invocation';
import { realPathOf } from '../work-files';
import { type FileWrite, writeAllOrNone } from '../write-work-files';
import { launcherPath, pathsFile } from './launcher';
import { LAUNCHER_SCRIPT } from './script';

/** Their links outlast an upgrade of Node, as the versioned folders behind them do not. */
const SYSTEM_FOLDERS = ['/opt/homebrew/bin', '/home/linuxbrew/.linuxbrew/bin', '/usr/local/bin', '/usr/bin'];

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
