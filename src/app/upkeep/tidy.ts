import type { Session } from '../../../schemas/session';
import { sessionRows } from '../../domain/sessions/rows';
import { reportedAt } from '../../domain/sessions/transitions';
import { millis, WEEK } from '../../domain/time';
import { type LiveNeeds, liveNeeds } from '../../store/index/need-index';
import { RepeatIndex } from '../../store/index/repeat-index';
import { pruneSessionIndex, restoreSessionIndex } from '../../store/index/session-needs';
import { everyFolder } from '../../store/kinds/all';
import { OVERRIDES } from '../../store/kinds/fleet';
import { SESSIONS, sessionName } from '../../store/kinds/sessions';
import { SNOOZES } from '../../store/kinds/snoozes';
import { forgetExpiredWords } from '../../store/proof/proof';
import { forgetOldStances } from '../../store/proof/rulings';
import { removeExpired, removeLeftovers } from '../../store/records/clean-up';
import { updateMany } from '../../store/records/update-many';
import type { Context } from '../context/context';
import { forgetEndedDialogs } from '../dialogs/show';
import { ownSessions } from '../sessions/indexed';
import { gatherSessions } from '../status/status';

/** A crashed session never reports its end, so this records it. The record can then expire on every host. */
function endForgottenSessions(context: Context): void {
  const isOld = (session: Session): boolean =>
    session.state !== 'ended' && millis(reportedAt(session)) < context.now() - WEEK;
  if (!ownSessions(context).some(isOld)) return;
  const { store } = context;
  const names = sessionRows(gatherSessions(context, { onlyCounts: true }), [], context.now())
    // A wait whose process cannot be seen may still be open.
    .filter(({ host, health, mark }) => host === store.host && health !== 'alive' && mark !== 'needs-you')
    .map(({ host, id }) => sessionName(host, id));
  updateMany(store, SESSIONS, names, { by: 'agent', now: context.now() }, (session) =>
    isOld(session) ? { ...session, state: 'ended' as const, dialog: undefined, wait: undefined } : undefined,
  );
}

/** Lists each live need for its session, however it got here, and forgets those long closed. */
export function repairSessionIndex(
  context: Context,
  { rows }: LiveNeeds = liveNeeds(context.store, context.now()),
): void {
  restoreSessionIndex(context.store, rows);
  pruneSessionIndex(context.store, new Set(rows.flatMap(({ id, firstId }) => [id, firstId ?? id])), context.now());
}

/** Removes what has expired or was left by a killed process. It never removes a need or a ruling. */
export function tidyStore(context: Context): void {
  const { store } = context;
  const folders = everyFolder(store);
  for (const folder of folders) removeExpired(store, folder, context.now());
  removeLeftovers(store, [...folders.map(({ folder }) => folder), 'locks'], context.now());
  forgetEndedDialogs(context);
  forgetExpiredWords(store, SNOOZES, context.now());
  forgetExpiredWords(store, OVERRIDES, context.now());
  forgetOldStances(store, context.now());
  // So that no `add` has to read what a large sync brought.
  new RepeatIndex(store).tidy();
  // After the removal, so that the next sync carries the end to the peers before the record goes.
  endForgottenSessions(context);
}
