import type { RecordKind } from '../kinds/kind';

export interface MergedVersions<V> {
  /** The one record that keeps the name. */
  record: V;
  /** Other records that had drawn the same name, each with the name that it moves to. */
  moved: { name: string; record: V }[];
}

/** Makes one record of all the versions found under one name. There must be at least one. */
export function mergeVersions<T extends object, V extends T>(
  kind: RecordKind<T, V>,
  versions: readonly V[],
): MergedVersions<V> {
  const byIdentity = new Map<string, V>();
  for (const version of versions) {
    const identity = kind.collisions?.identityOf(version) ?? '';
    const known = byIdentity.get(identity);
    byIdentity.set(identity, known ? kind.merger.merge(known, version) : version);
  }
  const records = [...byIdentity.values()];
  const [keeper, ...moved] = records.length > 1 ? (kind.collisions?.part(records) ?? []) : [];
  return { record: keeper?.record ?? (records[0] as V), moved };
}
