import { NEED_ID } from '../../../schemas/need';
import { NeedsError } from '../../domain/errors';
import { firstIdOf, type Identity, idsMatching, isSameNeed } from '../../domain/needs/ids';
import { isAsker } from '../../domain/rulings/authority';
import type { NeedWithRulings } from '../../domain/rulings/state';
import { withLock } from '../../store/files/lock';
import { NEEDS } from '../../store/kinds/needs';
import { NeedReader } from '../../store/records/need-reader';
import { unreadableError } from '../../store/records/update';
import { storeExists } from '../../store/store';
import type { Context } from '../context/context';

/** An id or a unique part of one; or a need that was found before, which is followed if its id has changed. */
export type NeedRef = string | Identity;

const WHOLE_ID = new RegExp(`^${NEED_ID}$`);
const MOST_LISTED = 8;

function notFound({ store }: Context, text: string): NeedsError {
  const where = storeExists(store) ? `in ${store.root}` : `as the store ${store.root} is missing`;
  return new NeedsError('not-found', `No need matches "${text}" ${where}.`, '`needs list --all` shows every id.');
}

function resolveId(context: Context, needReader: NeedReader, text: string): string {
  if (WHOLE_ID.test(text)) return text;
  const [id, ...others] = idsMatching(text, needReader.idsWith(text.trim().toLowerCase()));
  if (id === undefined) throw notFound(context, text);
  if (others.length === 0) return id;
  const listed = [id, ...others].slice(0, MOST_LISTED).join(', ') + (others.length >= MOST_LISTED ? ', …' : '');
  throw new NeedsError('ambiguous', `"${text}" matches ${others.length + 1} needs: ${listed}.`, 'Give more of the id.');
}

export function findNeed(context: Context, ref: NeedRef, needReader = new NeedReader(context.store)): NeedWithRulings {
  const id = typeof ref === 'string' ? resolveId(context, needReader, ref) : ref.id;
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
