import type { Presence } from '../../../schemas/dialog';
import { assertPerson } from '../../domain/rulings/authority';
import { PRESENCE } from '../../store/kinds/dialogs';
import { Collection } from '../../store/records/collection';
import { update, withCollection } from '../../store/records/update';
import type { Context } from '../context/context';

export function isAway({ store }: Context): boolean {
  return new Collection(store, PRESENCE).read(PRESENCE.name).record?.away === true;
}

/** It holds on every host. While the person is away, a dialog that a waiting hook hides from its pane is held too. */
export function setAway(context: Context, away: boolean): { away: boolean } {
  assertPerson(context.caller, 'say that they are away');
  const signer = { by: 'person', now: context.now(), startsOver: true };
  withCollection(context.store, PRESENCE, (collection) =>
    update<Presence>(collection, PRESENCE.name, signer, () => ({ away })),
  );
  return { away };
}
