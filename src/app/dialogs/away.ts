import type { Presence } from '../../../schemas/dialog';
import { type Unverified, unverifiedOf } from '../../domain/proof';
import { assertPerson } from '../../domain/rulings/authority';
import { PRESENCE } from '../../store/kinds/dialogs';
import { readWord, say } from '../../store/proof/words';
import { withCollection } from '../../store/records/update';
import type { Context } from '../context/context';

export function awayOf({ store }: Context): { away: boolean; unverified?: Unverified } {
  const { record, doubted } = readWord(store, PRESENCE, PRESENCE.name);
  const away = record?.away === true;
  if (!doubted || doubted.record.away === away) return { away };
  const word = `away ${away ? 'off' : 'on'}`;
  return { away, unverified: unverifiedOf(`"${word}"`, doubted.host, doubted.doubt, `needs ${word}`) };
}

export function isAway(context: Context): boolean {
  return awayOf(context).away;
}

/** It holds on every host. While the person is away, a dialog that a waiting hook hides from its pane is held too. */
export function setAway(context: Context, away: boolean): { away: boolean } {
  assertPerson(context.caller, 'say that they are away');
  withCollection(context.store, PRESENCE, (collection) =>
    say<Presence>(collection, PRESENCE.name, context.now(), { away }),
  );
  return { away };
}
