import { accessSync, constants } from 'node:fs';
import { basename, join } from 'node:path';
import { messageOf, NeedsError, type Problem } from '../../domain/errors';
import { iso } from '../../domain/time';
import { decodeText } from '../decode-text';
import { ourFolder } from '../places';
import type { Environment } from '../programs';
import { isPresent, readWorkFile } from '../work-files';
import { type FileWrite, writeAllOrNone } from '../write-work-files';

/** One of the user's files, as it was when we read it. */
export interface UserFile {
  path: string;
  bytes: Buffer | undefined;
  text: string;
  mode: number | undefined;
  /** Its program reads JSON with comments and trailing commas. */
  isJsonc?: boolean;
}

export interface FileEdit {
  file: UserFile;
  /** Nothing removes the file. */
  text: string | undefined;
  /** Written in place of the text, where the file is to get its very bytes back. */
  bytes?: Buffer;
  /** Where the backup goes, if not beside the file. */
  backupAs?: string;
}

export interface FileChange {
  file: string;
  action: 'created' | 'updated' | 'removed' | 'unchanged';
  backup: string | null;
}

export function uneditableFiles(problems: Problem[]): NeedsError {
  const hint = 'With --print, `needs setup` shows the entries, so that you can add them by hand.';
  return new NeedsError('usage', 'Nothing was changed: a file cannot be edited as it stands.', hint, problems);
}

export function invalid(path: string, message: string, mend = 'Mend the file, or move it away.'): NeedsError {
  return uneditableFiles([{ rule: 'setup', field: path, message, mend }]);
}

export function readUserFile(path: string): UserFile {
  const found = readWorkFile(path);
  if (found.kind === 'unusable') throw invalid(path, found.reason);
  if (found.kind === 'missing') return { path, bytes: undefined, text: '', mode: undefined };
  try {
    return { path, bytes: found.bytes, text: decodeText(found.bytes), mode: found.mode };
  } catch (error) {
    throw invalid(path, `it ${messageOf(error)}`, 'Save it as UTF-8 text.');
  }
}

/** A name of ours among the local state. */
export function setupStateFile(env: Environment, ...names: string[]): string {
  return join(ourFolder(env, 'STATE'), 'setup', ...names);
}

/** No backup replaces an earlier one. */
export function backupOf(path: string, bytes: Buffer): FileWrite {
  const stem = `${path}.needs-${iso(Date.now()).slice(0, 19).replace(/\W/g, '')}`;
  let free = `${stem}.bak`;
  for (let count = 2; isPresent(free); count++) free = `${stem}-${count}.bak`;
  return { path: free, bytes, mode: 0o600 };
}

export function actionOf(before: string | undefined, after: string | undefined): FileChange['action'] {
  if ((before ?? '') === (after ?? '')) return 'unchanged';
  if (after === undefined) return 'removed';
  return before === undefined ? 'created' : 'updated';
}

export function bytesAfter({ text, bytes }: FileEdit): Buffer | undefined {
  return bytes ?? (text === undefined ? undefined : Buffer.from(text));
}

function assertStillOurs({ path, bytes }: UserFile): void {
  try {
    if (bytes) accessSync(path, constants.W_OK);
  } catch {
    throw invalid(path, 'it is read-only', 'Make it writable, or add the entries to whatever generates it.');
  }
  // A running client rewrites its own settings at any time.
  if (readUserFile(path).bytes?.toString('latin1') !== bytes?.toString('latin1')) {
    throw new NeedsError('fault', `${basename(path)} was changed meanwhile. Nothing was written.`, 'Run it again.');
  }
}

/** Backs up and changes every file, or none. A link stays a link. `also` are files of our own, with no backup. */
export function applyEdits(edits: FileEdit[], dryRun: boolean, also: FileWrite[] = []): FileChange[] {
  const steps = edits.map((edit) => {
    const { file, text, backupAs = file.path } = edit;
    const action = actionOf(file.bytes && file.text, text);
    const writes = action !== 'unchanged' && !dryRun;
    return {
      file,
      bytes: bytesAfter(edit),
      action,
      writes,
      backup: writes && file.bytes ? backupOf(backupAs, file.bytes) : undefined,
    };
  });
  const due = steps.filter(({ writes }) => writes);
  for (const { file } of due) assertStillOurs(file);
  const contents = due.map(({ file: { path, mode = 0o600 }, bytes }) => ({ path, bytes, mode }));
  if (!dryRun) writeAllOrNone([...due.flatMap(({ backup }) => backup ?? []), ...contents, ...also]);
  return steps.map(({ file, action, backup }) => ({ file: file.path, action, backup: backup?.path ?? null }));
}
