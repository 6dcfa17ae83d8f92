import type * as z from 'zod/mini';
import type { Stamped } from '../../../schemas/stamp';
import type { Problem } from '../../domain/errors';
import type { Collisions } from '../../domain/merge/collisions';
import type { Merger } from '../../domain/merge/merger';
import type { Version } from '../../domain/merge/stamps';
import type { Extension } from '../codec/records';
import { listFolder, SAFE_NAME } from '../files/read';
import type { Store } from '../store';

/** All that the store knows of one kind of record. Reading, writing, checking and sync are written once over this. */
export interface RecordKind<T extends object = object, V extends T = T> {
  /** Its folder; empty for a record at the top of the store. */
  folder: string;
  /** Its records lie one level down, in a folder for each group. */
  isGrouped?: boolean;
  /** For a folder that grows large: how much of the start of a name is the key of its page in the cache. */
  pageKeyLength?: number;
  /** That key is the day on which the record was made. */
  isPagedByDay?: boolean;
  extension: Extension;
  /** A pattern for a record's name, of one length. Any other file that begins with a name is a sync tool's copy of that record. */
  name: string;
  schema: z.ZodMiniType<T>;
  merger: Merger<T, V>;
  /** The name that a record's content gives it, where it does. */
  nameOf?(record: T): string;
  /** An expired record is not copied to a store that lacks it, or removing it would never end. */
  expiresAt?(record: T): number | undefined;
  /** The record is the person's word, so the state folder has a copy, which goes when the record expires. */
  isWord?: boolean;
  /** Whether this replacement could make a record matter again that readers have stopped checking. */
  mayReopen?(before: T, after: T): boolean;
  collisions?: Collisions<V>;
  /** What `needs check` finds wrong with a record that can still be read and shown. */
  defectsOf?(record: T): Problem[];
}

export type StampedKind<T extends Stamped> = RecordKind<T, Version<T>>;

/** Matches the name of a record's own file, and not that of a copy. */
export function ownFilePattern({ name, extension }: Pick<RecordKind, 'name' | 'extension'>): RegExp {
  return new RegExp(`^(?:${name})\\${extension}$`);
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
