import { reportedAt } from '../domain/attention/transitions';
import { millis, WEEK } from '../domain/time';
import { forgetOldAsks, trackAsk } from '../store/asks';
import { everyFolder } from '../store/kinds/all';
import { snapshot } from '../store/need-index';
import { removeExpired, removeLeftovers } from '../store/sweep';
import { probe } from './attention/probe';
import { changeSession, ownSessions } from './attention/sessions';
import type { Context } from './context';

/** A crashed session never reports its end. Saying it in its place lets the record expire on every host. */
function endForgottenSessions(context: Context): void {
  const old = ownSessions(context).filter(
    (session) => session.state !== 'ended' && millis(reportedAt(session)) < context.now() - WEEK,
  );
  for (const [id, { health, of }] of probe(context, old)) {
    if (health === 'alive') continue;
    changeSession(context, id, (session) =>
      session && reportedAt(session) === of ? { ...session, state: 'ended', dialog: undefined } : undefined,
    );
  }
}

/** Lists each live need for its session, however it got here, and forgets those long closed. */
export function correctAskLists(context: Context): void {
  const { rows } = snapshot(context.store, context.now());
  for (const row of rows) trackAsk(context.store, row);
  forgetOldAsks(context.store, new Set(rows.flatMap(({ id, firstId }) => [id, firstId ?? id])), context.now());
}

/** Removes what has expired or was left by a killed process. It never removes a need or a ruling. */
export function tidyStore(context: Context): void {
  const { store } = context;
  const folders = everyFolder(store);
  for (const folder of folders) removeExpired(store, folder, context.now());
  removeLeftovers(store, [...folders.map(({ folder }) => folder), 'locks'], context.now());
  // After the removal, so that the next sync carries the end to the peers before the record goes.
  endForgottenSessions(context);
}
