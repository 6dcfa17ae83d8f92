import type { Need } from '../../../schemas/need';
import { isAsker } from '../../domain/caller';
import type { NeedsError } from '../../domain/errors';
import { firstIdOf, type Identity, isSameNeed, WHOLE_ID } from '../../domain/needs/ids';
import { namedBy, noMatch, onlyMatch } from '../../domain/resolve';
import type { NeedWithRulings } from '../../domain/rulings/state';
import { withLock } from '../../store/files/write';
import { NEEDS } from '../../store/kinds/all';
import { NeedReader } from '../../store/records/need-reader';
import { unreadableError, update } from '../../store/records/update';
import { storeExists } from '../../store/store';
import type { Context } from '../context/context';

/** An id or a unique part of one; or a need that was found before, which is followed if its id has changed. */
export type NeedRef = string | Identity;

function notFound({ store }: Context, text: string): NeedsError {
  const where = storeExists(store) ? `in ${store.root}` : `as the store ${store.root} is missing`;
  return noMatch('need', text, where);
}

function wholeIdOf(context: Context, needReader: NeedReader, text: string): string {
  if (WHOLE_ID.test(text)) return text;
  const ids = [...new Set(needReader.idsWith(text.trim().toLowerCase()))];
  const match = onlyMatch('need', namedBy(ids), text);
  if (match) return match.id;
  throw notFound(context, text);
}

export function findNeed(context: Context, ref: NeedRef, needReader = new NeedReader(context.store)): NeedWithRulings {
  const id = typeof ref === 'string' ? wholeIdOf(context, needReader, ref) : ref.id;
  const family = needReader.family(id);
  // After an id collision a need has a new id, but its asker still uses the first one.
  const found =
    typeof ref === 'string'
      ? (family.find(({ need }) => firstIdOf(need) === id && isAsker(need, context.caller)) ?? family[0])
      : family.find(({ need }) => isSameNeed(need, ref));
  if (found) return found;
  const [damaged] = needReader.needs.read(id).damaged;
  throw damaged ? unreadableError(damaged) : notFound(context, id);
}

/** Runs `work` on a need while no other process can rule, withdraw or default it. */
export function withNeed<T>(
  context: Context,
  ref: NeedRef,
  work: (found: NeedWithRulings, needReader: NeedReader) => T,
): T {
  if (!storeExists(context.store)) throw notFound(context, typeof ref === 'string' ? ref : ref.id);
  return withLock(context.store, NEEDS.folder, (locked) => {
    const needReader = new NeedReader(locked);
    return work(findNeed(context, ref, needReader), needReader);
  });
}

/** Sets some fields of a need that `withNeed` found. */
export function updateNeed(
  context: Context,
  needReader: NeedReader,
  found: NeedWithRulings,
  fields: Partial<Need>,
): NeedWithRulings {
  const signer = { by: context.caller.role, now: context.now() };
  const need = update(needReader.needs, found.need.id, signer, (current) => ({
    ...(current ?? found.need),
    ...fields,
  }));
  return { ...found, need: need ?? found.need };
}
