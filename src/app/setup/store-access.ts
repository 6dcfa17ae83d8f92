import { readFileSync } from 'node:fs';
import { orNothing } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import type { Environment } from '../../system/programs';
import type { FileWrite } from '../../system/write-work-files';
import type { Client } from './clients';
import type { SettingsFile } from './settings-file';
import { keptAs } from './user-file';

/** What lets an agent's own commands reach the store. */
export interface StoreAccess {
  /** A folder that the sandbox may write to. */
  root?: string | undefined;
  /** `NEEDS_DIR` for its shell. */
  dir?: string | undefined;
}

// A bare path does not show who put it in the settings, so a receipt says which ones to take out again.

function receiptFile(env: Environment, { name, home }: Client): string {
  return keptAs(env, `${name}-${fingerprint(home, 8)}.json`);
}

export function readReceipt(env: Environment, client: Client): StoreAccess | undefined {
  return orNothing<StoreAccess | null>(() => JSON.parse(readFileSync(receiptFile(env, client), 'utf8'))) ?? undefined;
}

export function receiptOf(env: Environment, client: Client, added: StoreAccess): FileWrite {
  return { path: receiptFile(env, client), bytes: Buffer.from(`${JSON.stringify(added)}\n`) };
}

/** Swaps what we added `earlier` for `wanted`, and gives what is now there because of us. */
export function setAccess(
  settings: SettingsFile,
  client: Client,
  earlier: StoreAccess,
  wanted: StoreAccess,
): StoreAccess {
  const roots = settings.list(client.rootsKey);
  const theirs = roots.filter((root) => root !== earlier.root);
  const root = theirs.includes(wanted.root) ? undefined : wanted.root;
  const isInPlace = root === undefined ? theirs.length === roots.length : roots.includes(root);
  if (!isInPlace) settings.set(client.rootsKey, root === undefined ? theirs : [...theirs, root]);

  const dir = settings.get(client.dirKey);
  if (dir !== undefined && dir !== earlier.dir) return { root };
  if (dir !== wanted.dir) settings.set(client.dirKey, wanted.dir);
  return { root, dir: wanted.dir };
}
