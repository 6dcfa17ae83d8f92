import { lstatSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { orNothing } from '../../domain/errors';
import { fingerprint, sha256 } from '../../domain/hash';
import { mappingIn } from '../../domain/shape/values';
import { decodeText } from '../decode-text';
import { readJsonFile } from '../json-file';
import type { Environment } from '../programs';
import { isPresent } from '../work-files';
import { type FileWrite, removeEmptyFolders } from '../write-work-files';
import { applyEdits, bytesAfter, type FileChange, type FileEdit, setupStateFile } from './user-file';

// Taking our entries out cannot tell how a file was saved, or whether it was there. So set-up keeps the original, in
// any format, and removal writes it back unless somebody has changed the file since.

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

function readOriginal(env: Environment, path: string): Original | undefined {
  const record = readJsonFile(recordFile(env, path));
  const { base64, installed, folders } = mappingIn(record);
  if (typeof installed !== 'string' || !Array.isArray(folders)) return undefined;
  return { bytes: typeof base64 === 'string' ? Buffer.from(base64, 'base64') : undefined, installed, folders };
}

export function originalText(env: Environment, path: string): string | undefined {
  const bytes = readOriginal(env, path)?.bytes;
  return bytes && orNothing(() => decodeText(bytes));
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

/** Makes `edits`, and keeps the originals. `removals` take out what an earlier set-up left in the same files. */
export function installEdits(
  env: Environment,
  edits: FileEdit[],
  removals: FileEdit[],
  also: FileWrite[],
): FileChange[] {
  const records = edits.flatMap((edit) => {
    const removal = removals.find(({ file }) => file.path === edit.file.path);
    return removal ? recordOf(env, edit, removal) : [];
  });
  return applyEdits(edits, false, [...records, ...also]);
}

/** Takes our entries out, and gives each file back as it was. */
export function removeEdits(
  env: Environment,
  removals: FileEdit[],
  dryRun: boolean,
  { also = [], keptFolder }: { also?: FileWrite[]; keptFolder?: string } = {},
): FileChange[] {
  const paths = removals.map(({ file }) => file.path);
  const folders = paths.flatMap((path) => readOriginal(env, path)?.folders ?? []);
  const records = paths.map((path) => recordFile(env, path)).filter(isPresent);
  const exact = removals.map((removal) => restoring(env, removal));
  const changes = applyEdits(exact, dryRun, [...records.map((path) => ({ path, bytes: undefined })), ...also]);
  if (!dryRun) removeEmptyFolders(folders.filter((folder) => folder !== keptFolder));
  return changes;
}
