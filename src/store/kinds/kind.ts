import type * as z from 'zod/mini';
import type { Stamped } from '../../../schemas/stamp';
import type { Problem } from '../../domain/errors';
import type { Collisions } from '../../domain/merge/mergers';
import { type Merger, newestWins, type Version } from '../../domain/merge/stamps';
import type { Naming } from '../../system/files/feed';
import { listFolder, SAFE_NAME } from '../../system/files/rooted-files';
import type { Extension } from '../codec/records';
import type { Store } from '../store';

/** All that the store knows of one kind of record. Reading, writing, checking and sync are written once over this. */
export interface RecordKind<T extends object = object, V extends T = T> extends Naming {
  /** Its records lie one level down, in a folder for each group. */
  isGrouped?: boolean;
  /** Any other file that begins with a record's name and has this extension is a sync tool's copy of that record. */
  extension: Extension;
  schema: z.ZodMiniType<T>;
  merger: Merger<T, V>;
  /** The name that a record's content gives it, where it does. */
  nameOf?(record: T): string;
  /** The file of the record that this one is read with. */
  belongsTo?(record: T): string;
  /** An expired record is not copied to a store that lacks it, or removing it would never end. */
  expiresAt?(record: T): number | undefined;
  /** The record is the person's word, so the state folder has a copy, which goes when the record expires. */
  isWord?: boolean;
  /** It needs its proof even where the config says `trustStore`. */
  isAlwaysProven?: boolean;
  /** Whether this replacement could make a record matter again that readers have stopped checking. */
  mayReopen?(before: T, after: T): boolean;
  collisions?: Collisions<V>;
  /** What `needs check` finds wrong with a record that can still be read and shown. */
  defectsOf?(record: T): Problem[];
}

export type StampedKind<T extends Stamped> = RecordKind<T, Version<T>>;

/** Unless it says otherwise, a record is JSON under a fingerprint for its name, and its newest version wins with no conflict. */
export function stampedKind<T extends Stamped>(
  folder: string,
  schema: z.ZodMiniType<T>,
  rest: Partial<StampedKind<T>> = {},
): StampedKind<T> {
  return { folder, schema, extension: '.json', name: '[0-9a-f]{16}', merger: newestWins<T>(() => null), ...rest };
}

export function isExpired<T extends object>(kind: Pick<RecordKind<T>, 'expiresAt'>, record: T, now: number): boolean {
  return (kind.expiresAt?.(record) ?? now) < now;
}

export function foldersOf(
  { folder, isGrouped }: Pick<RecordKind, 'folder' | 'isGrouped'>,
  stores: readonly Store[],
): string[] {
  if (!isGrouped) return [folder];
  const groups = stores.flatMap((store) => listFolder(store, folder)).filter((name) => SAFE_NAME.test(name));
  return [...new Set(groups)].sort().map((group) => `${folder}/${group}`);
}
