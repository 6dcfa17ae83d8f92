import { accessSync, constants, lstatSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf, NeedsError, type Problem } from '../../domain/errors';
import { fingerprint, sha256 } from '../../domain/hash';
import { mappingIn } from '../../domain/shape/values';
import { iso } from '../../domain/time';
import { ourFolder } from '../files/places';
import { decodeText, readJsonFile } from '../files/read';
import { isPresent, readWorkFile } from '../files/work-files';
import { type FileWrite, removeEmptyFolders, writeAllOrNone } from '../files/write-work-files';
import type { Environment } from '../programs/run';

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

export function missingFile(path: string): UserFile {
  return { path, bytes: undefined, text: '', mode: undefined };
}

export function readUserFile(path: string): UserFile {
  const found = readWorkFile(path);
  if (found.kind === 'unusable') throw invalid(path, found.reason);
  if (found.kind === 'missing') return missingFile(path);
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

function bytesAfter({ text, bytes }: FileEdit): Buffer | undefined {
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
  const backups: FileWrite[] = [];
  const contents: FileWrite[] = [];
  const changes = edits.map((edit): FileChange => {
    const { file, text, backupAs = file.path } = edit;
    const action = actionOf(file.bytes && file.text, text);
    if (action === 'unchanged' || dryRun) return { file: file.path, action, backup: null };
    assertStillOurs(file);
    const backup = file.bytes && backupOf(backupAs, file.bytes);
    if (backup) backups.push(backup);
    contents.push({ path: file.path, bytes: bytesAfter(edit), mode: file.mode ?? 0o600 });
    return { file: file.path, action, backup: backup?.path ?? null };
  });
  if (!dryRun) writeAllOrNone([...backups, ...contents, ...also]);
  return changes;
}

// Taking our entries out of a file cannot restore its exact bytes, or tell whether it existed. So set-up keeps the
// original, and removal writes it back unless somebody has changed the file since.

interface Original {
  /** The file without our entries; nothing where there was none. */
  bytes: Buffer | undefined;
  /** The hash of the file as set-up left it. */
  installed: string;
  /** Those that were made for it. */
  folders: string[];
}

const BOM = Buffer.from('\ufeff');

function recordFile(env: Environment, path: string): string {
  return setupStateFile(env, 'originals', `${fingerprint(path, 16)}.json`);
}

export function readOriginal(env: Environment, path: string): Original | undefined {
  const { base64, installed, folders } = mappingIn(readJsonFile(recordFile(env, path)));
  if (typeof installed !== 'string' || !Array.isArray(folders)) return undefined;
  return { bytes: typeof base64 === 'string' ? Buffer.from(base64, 'base64') : undefined, installed, folders };
}

/** The removal of our entries, made exact by what is known of the original. */
function restoring(env: Environment, removal: FileEdit): FileEdit {
  const { file, text } = removal;
  const original = readOriginal(env, file.path);
  if (!original || !file.bytes || text === undefined || text === file.text) return removal;
  const isUntouched = sha256(file.bytes) === original.installed;
  if (!original.bytes) {
    const isOnlyOurs = (isUntouched || /^\s*(\{\s*\})?\s*$/.test(text)) && !lstatSync(file.path).isSymbolicLink();
    return isOnlyOurs ? { file, text: undefined, backupAs: setupStateFile(env, basename(file.path)) } : removal;
  }
  if (isUntouched) return { ...removal, bytes: original.bytes };
  const hadBom = original.bytes.subarray(0, BOM.length).equals(BOM);
  return hadBom ? { ...removal, bytes: Buffer.concat([BOM, Buffer.from(text)]) } : removal;
}

function missingFolders(path: string): string[] {
  return isPresent(dirname(path)) ? [] : [dirname(path), ...missingFolders(dirname(path))];
}

function recordOf(env: Environment, edit: FileEdit, removal: FileEdit): FileWrite[] {
  const { path, text } = edit.file;
  const installed = bytesAfter(edit);
  if (!installed || edit.text === text) return [];
  const original = removal.text === text ? edit.file.bytes : bytesAfter(restoring(env, removal));
  const folders = [...new Set([...(readOriginal(env, path)?.folders ?? []), ...missingFolders(path)])];
  const record = { path, base64: original?.toString('base64'), installed: sha256(installed), folders };
  return [{ path: recordFile(env, path), bytes: Buffer.from(`${JSON.stringify(record)}\n`), mode: 0o600 }];
}

/** Makes `edits`, and keeps the originals. `undo` takes out what an earlier set-up left in the same files. */
export function installEdits(env: Environment, edits: FileEdit[], undo: FileEdit[], also: FileWrite[]): FileChange[] {
  const records = edits.flatMap((edit) => {
    const removal = undo.find(({ file }) => file.path === edit.file.path);
    return removal ? recordOf(env, edit, removal) : [];
  });
  return applyEdits(edits, false, [...records, ...also]);
}

/** Takes our entries out, and gives each file back as it was. */
export function removeEdits(
  env: Environment,
  removals: FileEdit[],
  dryRun: boolean,
  also: FileWrite[] = [],
  keptFolder?: string,
): FileChange[] {
  const paths = removals.map(({ file }) => file.path);
  const folders = paths.flatMap((path) => readOriginal(env, path)?.folders ?? []);
  const records = paths.map((path) => recordFile(env, path)).filter(isPresent);
  const exact = removals.map((removal) => restoring(env, removal));
  const changes = applyEdits(exact, dryRun, [...records.map((path) => ({ path, bytes: undefined })), ...also]);
  if (!dryRun) removeEmptyFolders(folders.filter((folder) => folder !== keptFolder));
  return changes;
}
