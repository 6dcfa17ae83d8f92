import { NEED_ID } from '../../../schemas/need';
import { NeedsError } from '../../domain/errors';
import { firstIdOf, type Identity, idsMatching, isSameNeed } from '../../domain/needs/ids';
import { isAsker } from '../../domain/rulings/authority';
import type { Case } from '../../domain/rulings/standing';
import { Cases } from '../../store/cases';
import { NEEDS } from '../../store/kinds/needs';
import { withLock } from '../../store/lock';
import { storeExists } from '../../store/store';
import { unreadableError } from '../../store/update';
import type { Context } from '../context';

/** An id or a unique part of one; or a need that was found before, which is followed if its id has changed. */
export type NeedRef = string | Identity;

const WHOLE_ID = new RegExp(`^${NEED_ID}$`);
const MOST_LISTED = 8;

function notFound({ store }: Context, text: string): NeedsError {
  const where = storeExists(store) ? `in ${store.root}` : `as the store ${store.root} is missing`;
  return new NeedsError('not-found', `No need matches "${text}" ${where}.`, '`needs list --all` shows every id.');
}

function resolveId(context: Context, cases: Cases, text: string): string {
  if (WHOLE_ID.test(text)) return text;
  const [id, ...others] = idsMatching(text, cases.needs.names());
  if (id === undefined) throw notFound(context, text);
  if (others.length === 0) return id;
  const listed = [id, ...others].slice(0, MOST_LISTED).join(', ') + (others.length >= MOST_LISTED ? ', …' : '');
  throw new NeedsError('ambiguous', `"${text}" matches ${others.length + 1} needs: ${listed}.`, 'Give more of the id.');
}

export function findCase(context: Context, ref: NeedRef, cases = new Cases(context.store)): Case {
  const id = typeof ref === 'string' ? resolveId(context, cases, ref) : ref.id;
  const family = cases.family(id);
  // An asker whose need gave up its id still knows it by that id.
  const found =
    typeof ref === 'string'
      ? (family.find(({ need }) => firstIdOf(need) === id && isAsker(need, context.caller)) ?? family[0])
      : family.find(({ need }) => isSameNeed(need, ref));
  if (found) return found;
  const [damaged] = cases.needs.read(id).damaged;
  throw damaged ? unreadableError(damaged) : notFound(context, id);
}

/** Runs `work` on a need while no other process can rule, withdraw or default it. */
export function withCase<T>(context: Context, ref: NeedRef, work: (found: Case, cases: Cases) => T): T {
  if (!storeExists(context.store)) throw notFound(context, typeof ref === 'string' ? ref : ref.id);
  return withLock(context.store, NEEDS.folder, (locked) => {
    const cases = new Cases(locked);
    return work(findCase(context, ref, cases), cases);
  });
}
