import type { Session } from '../../../schemas/session';
import { same } from '../../domain/hash';
import { contentOf } from '../../domain/merge/stamps';
import { iso } from '../../domain/time';
import { SESSIONS, sessionName } from '../../store/kinds/sessions';
import { Collection } from '../../store/records/collection';
import { update, withCollection } from '../../store/records/update';
import type { Context } from '../context/context';

export function readSession({ store }: Context, id: string, host = store.host): Session | undefined {
  return new Collection(store, SESSIONS).read(sessionName(host, id)).record;
}

/** Spares listing the folder, and so overlooks a sync tool's conflict copy until `tick` has folded that in. */
export function peekSession({ store }: Context, id: string, host = store.host): Session | undefined {
  return new Collection(store, SESSIONS, SESSIONS.folder, []).read(sessionName(host, id)).record;
}

export function newSession({ store, caller, now }: Context, id: string, agent: string): Session {
  return { id, host: store.host, agent, state: null, since: iso(now()), cwd: caller.cwd };
}

export interface SessionChange {
  before: Session | undefined;
  after: Session;
}

function isNews(before: Session | undefined, after: Session | undefined): after is Session {
  return after !== undefined && after !== before && !(before && same(contentOf(before), contentOf(after)));
}

/**
 * Changes one of this host's sessions, and gives nothing where there was nothing to change. `change` runs once
 * without the lock, as most events change nothing, and again with it.
 */
export function changeSession(
  context: Context,
  id: string,
  change: (session: Session | undefined) => Session | undefined,
  known = readSession(context, id),
): SessionChange | undefined {
  if (!isNews(known, change(known))) return undefined;
  let changed: SessionChange | undefined;
  withCollection(context.store, SESSIONS, (collection) =>
    update(
      collection,
      sessionName(context.store.host, id),
      { by: 'agent', now: context.now(), startsOver: true },
      (before) => {
        const after = change(before);
        changed = isNews(before, after) ? { before, after } : undefined;
        return changed?.after;
      },
    ),
  );
  return changed;
}
