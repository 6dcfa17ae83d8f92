import type { Machine } from '../../../schemas/machine';
import { HOUR, iso, millis } from '../../domain/time';
import { isExpired } from '../../store/kinds/kind';
import { MACHINES } from '../../store/kinds/machines';
import { Collection } from '../../store/records/collection';
import { update, withCollection } from '../../store/records/update';
import { ownIdentity } from '../../system/identity';
import type { Context } from '../context/context';

/** Says which name this machine goes by. Twice a day is enough. */
export function publishMachine({ env, store, now }: Context): void {
  const { id } = ownIdentity(env);
  const known = new Collection(store, MACHINES).read(id).record;
  if (known?.host === store.host && Math.abs(now() - millis(known.seenAt)) < 12 * HOUR) return;
  const signer = { by: 'tick', now: now(), startsOver: true };
  withCollection(store, MACHINES, (machines) =>
    update<Machine>(machines, id, signer, () => ({ host: store.host, seenAt: iso(signer.now) })),
  );
}

/** The names that more than one machine has gone by lately. This machine counts under `ownName`. */
export function sharedNames({ env, store, now }: Context, ownName = store.host): string[] {
  const { id } = ownIdentity(env);
  const others = [...new Collection(store, MACHINES).readAll().records].filter(
    ([name, machine]) => name !== id && !isExpired(MACHINES, machine, now()),
  );
  const names = [ownName, ...others.map(([, { host }]) => host)];
  return [...new Set(names.filter((name, at) => names.indexOf(name) !== at))];
}
