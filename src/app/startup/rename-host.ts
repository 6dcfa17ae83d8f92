import { existsSync } from 'node:fs';
import type { Line } from '../../../schemas/board';
import type { Override } from '../../../schemas/fleet';
import type { Pane } from '../../../schemas/need';
import type { Session } from '../../../schemas/session';
import { contentOf } from '../../domain/merge/stamps';
import { digestOf } from '../../domain/rulings/state';
import { heardOf } from '../../domain/sessions/stops';
import { DAY, iso, timeAfter } from '../../domain/time';
import { addToSessionIndex } from '../../store/index/session-needs';
import { LINES, NEEDS } from '../../store/kinds/all';
import { foldersOf } from '../../store/kinds/kind';
import { SESSIONS, sessionName } from '../../store/kinds/sessions';
import { Collection } from '../../store/records/collection';
import { type StampedCollection, update, withCollection } from '../../store/records/update';
import { healthOfProcess } from '../../system/programs/processes';
import type { Context } from '../context/context';
import { publishMachine, sharedNames, signsOfLife, writeOverride } from '../sessions/hosts';
import { changeSession } from '../sessions/records';

/** A need moves for this long after its asker saw the ruling, as that may still be changed, or its diff reverted. */
const MOVED_FOR = 30 * DAY;

function moveSession(context: Context, session: Session): void {
  const { store, now } = context;
  changeSession(context, session.id, (current) => current ?? { ...contentOf(session), host: store.host });
  // Dated back, so that it is not listed among the sessions that ended lately.
  const { id, host, agent, cwd } = session;
  const ended: Session = { id, host, agent, cwd, state: 'ended', since: iso(now() - DAY), isReplaced: true };
  withCollection(store, SESSIONS, (sessions) =>
    update(sessions, sessionName(host, id), { by: 'agent', now: now() }, () => ended),
  );
}

function moveNeeds(context: Context, isOurs: (pane: Pane) => boolean): void {
  const { store, now } = context;
  const needs = new Collection(store, NEEDS);
  for (const id of needs.names()) {
    const need = needs.read(id).record;
    const isLongDone = need?.seenAt && Date.parse(need.seenAt) < now() - MOVED_FOR;
    if (!need || isLongDone || !isOurs(need.pane)) continue;
    const pane = { ...need.pane, host: store.host, stampedAt: timeAfter(now(), [need.pane.stampedAt]) };
    addToSessionIndex(store, { id, digest: digestOf(need), pane });
    withCollection(store, NEEDS, (locked) =>
      update(locked, id, { by: 'agent', now: now() }, (current) => current && { ...current, pane }),
    );
  }
}

/** Renames `popOn`, as no host could pop a line that only the old name may pop. */
function moveQueues({ store, now }: Context, oldName: string): void {
  for (const folder of foldersOf(LINES, [store])) {
    const move = (lines: StampedCollection<Line>): void => {
      for (const [name, { popOn, by, dropped }] of lines.readAll().records) {
        if (popOn !== oldName || dropped) continue;
        update(lines, name, { by, now: now() }, (current) => current && { ...current, popOn: store.host });
      }
    };
    withCollection(store, LINES, move, folder);
  }
}

/** Takes this machine's sessions, needs and queues along to its new name. It can be run again after a kill. */
export function renameHost(context: Context, oldName: string): void {
  // Where two machines had that name, only what can be seen to be on this one is taken.
  const wasShared = sharedNames(context, oldName).includes(oldName);
  // A clone's original may still go by that name, so the stop says what had been heard of it.
  const stop: Override = { type: 'workspace', host: oldName, target: '', state: 'stopped' };
  stop.heard = heardOf(stop, signsOfLife(context));
  const named = new Collection(context.store, SESSIONS)
    .records()
    .filter(({ host, isReplaced }) => host === oldName && !isReplaced);
  const ours = named.filter(
    ({ process }) => !wasShared || (process && healthOfProcess(process, context.env) === 'alive'),
  );
  const theirs = new Set(named.filter((session) => !ours.includes(session)).map(({ id }) => id));
  moveNeeds(
    context,
    ({ host, sessionId, cwd }) => host === oldName && !(wasShared && (theirs.has(sessionId) || !existsSync(cwd))),
  );
  for (const session of ours) if (session.state !== 'ended') moveSession(context, session);
  if (!wasShared) moveQueues(context, oldName);
  if (!wasShared) writeOverride(context, stop, false);
  publishMachine(context);
}
