// What a masked dialog leaves out of the store: its exact text, and the key behind its masks. Both lie among the host's
// keys in the state folder, which no sync carries and which set-up hides from an agent's sandbox.

import { readFileSync } from 'node:fs';
import type { DialogContent } from '../../../schemas/dialog';
import { orNothing } from '../../domain/errors';
import { KEYED } from '../../domain/sessions/transitions';
import { StateFolder } from '../../system/state/folder';
import { crypto } from '../../system/state/keys';
import type { Context } from '../context/context';

const KEY_BYTES = 32;

function folderOf({ env }: Context): StateFolder<DialogContent> {
  return new StateFolder(env, 'keys/masked');
}

/** It writes nothing where the state folder lies inside the store, or cannot be written. */
function save(context: Context, name: string, text: string): void {
  const folder = folderOf(context);
  if (folder.fileOf(name).startsWith(`${context.store.root}/`)) return;
  orNothing(() => folder.writeText(name, text, { onlyIfFree: true }));
}

/** An HMAC in hex, with a key that is made on first use. Nothing where no key can be kept. */
export function keyedHasher(context: Context): ((text: string) => string) | undefined {
  const { createHmac, randomBytes } = crypto();
  const read = (): Buffer | undefined => orNothing(() => readFileSync(folderOf(context).fileOf('key')));
  if (!read()) save(context, 'key', randomBytes(KEY_BYTES).toString('hex'));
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
  save(context, `${dialogId}.json`, JSON.stringify(content));
}

export function exactTextOf(context: Context, dialogId: string): DialogContent | undefined {
  return folderOf(context).read(`${dialogId}.json`);
}

export function forgetExactText(context: Context, dialogId: string): void {
  orNothing(() => folderOf(context).remove(`${dialogId}.json`));
}

/** `isOld` gets a dialog's id, and when its exact text was saved. */
export function expireExactTexts(context: Context, isOld: (dialogId: string, since: number) => boolean): void {
  const isOldText = ({ mtimeMs }: { mtimeMs: number }, name: string): boolean =>
    /^d-\w+\.json$/.test(name) && isOld(name.replace('.json', ''), mtimeMs);
  orNothing(() => folderOf(context).expire(isOldText));
}
