import { dirname, join } from 'node:path';
import { NeedsError } from '../../domain/errors';
import { shellWord, wordsOf } from '../../domain/text/shell-words';
import { removeIfThere } from '../../system/files/atomic-write';
import { writeAllOrNone } from '../../system/files/write-work-files';
import { writeLauncher } from '../../system/launcher/install';
import { launcherPath } from '../../system/launcher/launcher';
import { readCrontab, writeCrontab } from '../../system/programs/crontab';
import type { Environment } from '../../system/programs/run';
import { commandOf, type Invocation, invocationIn, oneLine } from '../../system/settings/invocation';
import { actionOf, backupOf, readUserFile, setupStateFile } from '../../system/settings/user-file';
import type { ContextOptions } from '../context/context';
import { type Fragment, keyNotes, type Outcome, type Target, unattendedInvocation } from './target';

const MACOS_NOTE =
  'On macOS, cron may not read Documents, Desktop or cloud folders. `needs setup service` takes its place.';
const SCHEDULE = '* * * * *';
/** cron would mail any output each minute. `needs doctor` tells of failures instead. */
const ENDING = ' >/dev/null 2>&1 # added by needs setup';
/** Vixie cron and its heirs cut off or refuse a longer command. */
const MAX_LINE_BYTES = 999;

/**
 * Most crons end a command at a bare `%`, and BusyBox's leaves an escaped one to the shell, so it goes outside the
 * quotes. Some halve two backslashes, so an empty quote keeps those apart.
 */
function forCron(command: string): string {
  return command.replace(/\\(?=\\)/g, "\\''").replaceAll('%', "'\\%'");
}

/** The script for a command that is too long for the crontab. */
function scriptFile(env: Environment): string {
  return join(dirname(launcherPath(env)), 'tick');
}

function lineOf(command: string): string {
  return `${SCHEDULE} ${forCron(oneLine(command))}${ENDING}\n`;
}

function tickEntry(options: ContextOptions): { line: string; script?: Fragment } {
  const fits = (line: string): boolean => Buffer.byteLength(line) <= MAX_LINE_BYTES;
  const command = commandOf(unattendedInvocation(options), ['tick']);
  if (fits(lineOf(command))) return { line: lineOf(command) };
  const file = scriptFile(options.env);
  const line = lineOf(`/bin/sh ${shellWord(file)}`);
  if (fits(line)) return { line, script: { file, text: `exec ${command}\n` } };
  const message = `The cron line would be over ${MAX_LINE_BYTES} characters, since the home folder's path is so long.`;
  throw new NeedsError('usage', message, 'Run `needs setup service` instead.');
}

function linesOf(crontab: string | undefined): string[] {
  return crontab ? crontab.replace(/\n?$/, '\n').split(/(?<=\n)/) : [];
}

/** A line that the user has commented out is theirs. */
function isOurs(line: string): boolean {
  return line.trimEnd().endsWith(ENDING) && !line.trimStart().startsWith('#');
}

export function tickInvocation(env: Environment): Invocation | undefined {
  const line = linesOf(readCrontab(env)).find(isOurs)?.trim().slice(0, -ENDING.length);
  const command = line?.replace(/^(\S+\s+){5}/, '') ?? '';
  if (wordsOf(command)?.[1] !== scriptFile(env)) return invocationIn(command);
  return invocationIn(readUserFile(scriptFile(env)).text.replace(/^exec /, ''));
}

function setLine({ env }: ContextOptions, line: string | undefined, dryRun: boolean): Outcome['changes'] {
  const before = readCrontab(env);
  const lines = linesOf(before);
  const at = lines.some(isOurs) ? lines.findIndex(isOurs) : lines.length;
  const others = lines.filter((each) => !isOurs(each));
  const after = others.toSpliced(at, 0, line ?? '').join('');
  const action = after === lines.join('') ? 'unchanged' : actionOf(before, after);
  if (action === 'unchanged' || dryRun) return [{ file: 'crontab', action, backup: null }];
  const backup = before ? backupOf(setupStateFile(env, 'crontab'), Buffer.from(before)) : undefined;
  if (backup) writeAllOrNone([backup]);
  writeCrontab(after, env);
  return [{ file: 'crontab', action, backup: backup?.path ?? null }];
}

function install(options: ContextOptions): Outcome {
  const { line, script } = tickEntry(options);
  writeLauncher(options.env);
  if (script) writeAllOrNone([{ path: script.file, bytes: Buffer.from(script.text), mode: 0o600 }]);
  const notes = keyNotes(options, 'cron', 'crontab -e');
  if (process.platform === 'darwin') notes.push(MACOS_NOTE);
  return { changes: setLine(options, line, false), notes };
}

export function cronTarget(options: ContextOptions): Target {
  return {
    fragments() {
      const { line, script } = tickEntry(options);
      return [{ file: 'crontab', text: line }, ...(script ? [script] : [])];
    },
    install: () => install(options),
    remove(dryRun) {
      const changes = setLine(options, undefined, dryRun);
      if (!dryRun) removeIfThere(scriptFile(options.env));
      return { changes, notes: [] };
    },
  };
}
