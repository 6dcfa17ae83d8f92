import type { Seen } from '../../../schemas/seen';
import { fingerprint } from '../../domain/hash';
import { defaultKeyOf } from '../../domain/history/new-defaults';
import type { NeedRow } from '../../domain/needs/view';
import { assertPerson } from '../../domain/rulings/authority';
import { iso, WEEK } from '../../domain/time';
import { liveNeeds } from '../../store/index/need-index';
import { SEEN } from '../../store/kinds/seen';
import { readWord, say } from '../../store/proof/words';
import { Collection } from '../../store/records/collection';
import { update, withCollection } from '../../store/records/update';
import { storeExists } from '../../store/store';
import type { Context } from '../context/context';

export function recordSeen(context: Context, rows: readonly NeedRow[]): void {
  const { store } = context;
  const [name, now] = [fingerprint(store.writer), context.now()];
  withCollection(store, SEEN, (collection) => {
    const { record, doubted } = readWord(store, SEEN, name);
    const since = (record ?? doubted?.record)?.since ?? iso(now - WEEK);
    const defaults = [record?.defaults ?? '', ...rows.map(defaultKeyOf)].join(' ').trim();
    say<Seen>(collection, name, now, { since, defaults });
  });
}

/** From the first call on, a default is counted until it is seen. Before it, only those of the last week are. */
export function startCountingDefaults({ store, caller, now }: Context): void {
  if (new Collection(store, SEEN).names().length > 0) return;
  const signer = { by: caller.role, now: now(), startsOver: true };
  const start = { since: iso(signer.now - WEEK), defaults: '' };
  withCollection(store, SEEN, (collection) =>
    update<Seen>(collection, fingerprint(store.writer), signer, (record) => (record ? undefined : start)),
  );
}

/** Records that the person has looked at these needs, and gives those of them that were new defaults. */
export function markSeen(context: Context, ids: readonly string[]): { seen: string[] } {
  assertPerson(context.caller, 'mark a default as seen');
  if (!storeExists(context.store)) return { seen: [] };
  const shown = new Set(ids);
  const rows = liveNeeds(context.store, context.now()).defaulted.filter(({ id }) => shown.has(id));
  if (rows.length > 0) recordSeen(context, rows);
  return { seen: rows.map(({ id }) => id) };
}
