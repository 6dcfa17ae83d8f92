// What a masked dialog leaves out of the store: its exact text, and the key behind its masks. Both lie among the host's
// keys in the state folder, which no sync carries and which set-up hides from an agent's sandbox.

import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { DialogContent } from '../../../schemas/dialog';
import { orNothing } from '../../domain/errors';
import { KEYED } from '../../domain/sessions/dialogs';
import { removeIfThere, writeAtomically } from '../../system/atomic-write';
import { readJsonFile } from '../../system/json-file';
import { crypto, keysFolder } from '../../system/keys';
import type { Context } from '../context/context';

const KEY_BYTES = 32;

function folderOf({ env }: Context): string {
  return join(keysFolder(env), 'masked');
}

function fileOf(context: Context, dialogId: string): string {
  return join(folderOf(context), `${dialogId}.json`);
}

/** It writes nothing where the state folder lies inside the store, or cannot be written. */
function save(context: Context, file: string, text: string): void {
  if (file.startsWith(`${context.store.root}/`)) return;
  orNothing(() => {
    mkdirSync(folderOf(context), { recursive: true, mode: 0o700 });
    writeAtomically(file, text, { mode: 0o600, onlyIfFree: true });
  });
}

/** An HMAC in hex, with a key that is made on first use. Nothing where no key can be kept. */
export function keyedHasher(context: Context): ((text: string) => string) | undefined {
  const { createHmac, randomBytes } = crypto();
  const file = join(folderOf(context), 'key');
  const read = (): Buffer | undefined => orNothing(() => readFileSync(file));
  if (!read()) save(context, file, randomBytes(KEY_BYTES).toString('hex'));
  const key = read();
  if (!key || key.length < KEY_BYTES) return undefined;
  // As JSON, so that two texts which differ only in a lone surrogate differ in their bytes too.
  return (text) => createHmac('sha256', key).update(JSON.stringify(text)).digest('hex');
}

/** A digest of exact text as the store may keep it. Without a key it keeps none. */
export function keyedDigest(context: Context, digest: string | undefined): string | undefined {
  const hash = digest === undefined ? undefined : keyedHasher(context)?.(digest);
  return hash && KEYED + hash.slice(0, 12);
}

export function keepExactText(context: Context, dialogId: string, content: DialogContent): void {
  save(context, fileOf(context, dialogId), JSON.stringify(content));
}

export function exactTextOf(context: Context, dialogId: string): DialogContent | undefined {
  return readJsonFile<DialogContent>(fileOf(context, dialogId));
}

export function forgetExactText(context: Context, dialogId: string): void {
  orNothing(() => removeIfThere(fileOf(context, dialogId)));
}

/** The dialogs whose exact text is kept, and since when. */
export function keptExactTexts(context: Context): { id: string; since: number }[] {
  const names = orNothing(() => readdirSync(folderOf(context))) ?? [];
  return names
    .flatMap((name) => /^(d-\w+)\.json$/.exec(name)?.[1] ?? [])
    .map((id) => ({ id, since: statSync(fileOf(context, id), { throwIfNoEntry: false })?.mtimeMs ?? 0 }));
}
