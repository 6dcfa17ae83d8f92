import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { messageOf } from '../../domain/errors';
import type { NeedRow } from '../../domain/needs/view';
import { redact } from '../../domain/text/secrets';
import { decodeRecord, writeYaml } from '../../store/codec/records';
import { liveNeeds } from '../../store/index/needs';
import { everyFolder } from '../../store/kinds/all';
import { Collection } from '../../store/records/collection';
import { storeExists } from '../../store/store';
import { CONFLICTS, type Fate } from '../../store/sync/reconcile';
import { foldCopies } from '../../store/sync/sync';
import { listFolder, pathOf, readBytes } from '../../system/files/rooted-files';
import type { Context } from '../context/context';

/** The file of a kept version: its record's name, and its fate. */
const KEPT = /^([^.]+)\.(lost|unreadable)-.*\.(?:yaml|json)$/;

export interface Conflict {
  /** The record, and where its losing version is kept. */
  record: string;
  file: string;
  fate: Fate;
  /** `null` where it cannot be read, and `problem` then says why. */
  loser: object | null;
  problem: string | null;
  winner: object | null;
}

function conflictOf(collection: Collection<object>, file: string): Conflict {
  const [, name = '', fate] = KEPT.exec(basename(file)) ?? [];
  const known = {
    record: collection.fileOf(name),
    file,
    fate: fate as Fate,
    winner: collection.read(name).record ?? null,
  };
  try {
    const bytes = readBytes(collection.store, file) ?? Buffer.alloc(0);
    return { ...known, loser: decodeRecord(bytes, collection.kind.schema, collection.kind.extension), problem: null };
  } catch (error) {
    return { ...known, loser: null, problem: redact(messageOf(error)) };
  }
}

/** Each version that lost to a concurrent change, beside the record as it stands. `clear` then removes them. */
export function listConflicts({ store }: Context, { clear = false } = {}): Conflict[] {
  const conflicts = everyFolder(store).flatMap(({ kind, folder }) => {
    const place = folder === '' ? CONFLICTS : `${CONFLICTS}/${folder}`;
    const kept = listFolder(store, place).filter((file) => KEPT.test(file));
    if (kept.length === 0) return [];
    const collection = new Collection(store, kind, folder);
    return kept.map((file) => conflictOf(collection, `${place}/${file}`));
  });
  if (clear) for (const { file } of conflicts) rmSync(pathOf(store, file), { recursive: true, force: true });
  return conflicts;
}

export interface ConflictReport {
  conflicts: Conflict[];
  cleared: boolean;
  /** Records with a loser that only `sync` will keep, as a sync tool's copy is not folded in yet. */
  unfolded: string[];
  /** As in a sync's report. Only a new ruling clears one. */
  disputed: string[];
  storeMissing?: true;
}

export function reportConflicts(context: Context, { clear = false } = {}): ConflictReport {
  if (!storeExists(context.store))
    return { conflicts: [], cleared: clear, unfolded: [], disputed: [], storeMissing: true };
  const unfolded = new Set<string>();
  foldCopies(context.store, { dryRun: true, onStep: (step) => step.action === 'conflict' && unfolded.add(step.file) });
  const disputed = disputedIds(liveNeeds(context.store, context.now()).current);
  return { conflicts: listConflicts(context, { clear }), cleared: clear, unfolded: [...unfolded], disputed };
}

/** A version as a person reads it: its content, without the bookkeeping of merges. */
export function readableForm(record: object): string {
  const { stamp, revision, lastEdit, put, placedAt, pushed, ...content } = record as Record<string, unknown>;
  const entries = Array.isArray(pushed) && pushed.length > 0 ? pushed.map(({ text }) => text) : undefined;
  return writeYaml({ ...content, pushed: entries });
}

export function disputedIds(rows: readonly NeedRow[]): string[] {
  return rows.filter(({ disputed, status }) => disputed && status === 'open').map(({ id }) => id);
}
