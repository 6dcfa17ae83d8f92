import type { Session } from '../../../schemas/session';
import { fingerprint } from '../../domain/hash';
import { reportedAt } from '../../domain/sessions/transitions';
import { millis } from '../../domain/time';
import { SESSIONS } from '../../store/kinds/sessions';
import type { Unreadable } from '../../store/records/collection';
import { isFull } from '../../store/store';
import { missedEvents } from '../../system/missed-events';
import type { Context } from '../context/context';

/** Session records that are out of date because a hook could not write them. Any of them may hide a wait. */
export function blindSpots({ env, store }: Context, sessions: ReadonlyMap<string, Session>): Unreadable[] {
  const files = missedEvents(env, store.root).flatMap(([missed, at]) => {
    const [name, session] =
      [...sessions].find(([, { host, id }]) => host === store.host && fingerprint(id) === missed) ?? [];
    if (!session) return [SESSIONS.folder];
    // The record's stamp would not do: a status line moves it too.
    return millis(reportedAt(session)) < at ? [`${SESSIONS.folder}/${name}${SESSIONS.extension}`] : [];
  });
  const problem = 'is out of date: a hook could not write its last event, and `needs doctor` says why';
  return [
    ...[...new Set(files)].map((file) => ({ file, problem })),
    ...(isFull(store)
      ? [{ file: SESSIONS.folder, problem: 'may be out of date: the disk is full, so no hook can write' }]
      : []),
  ];
}
