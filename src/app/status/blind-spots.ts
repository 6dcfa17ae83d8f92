import { existsSync } from 'node:fs';
import { version } from '../../../package.json';
import { NEED_ID } from '../../../schemas/need';
import type { Session } from '../../../schemas/session';
import { fingerprint } from '../../domain/hash';
import type { BlindSpot, Fleet } from '../../domain/sessions/fleet';
import { isSilent } from '../../domain/sessions/rows';
import { reportedAt } from '../../domain/sessions/transitions';
import { millis } from '../../domain/time';
import { pathOf } from '../../store/files/read';
import { NEEDS } from '../../store/kinds/needs';
import { SESSIONS } from '../../store/kinds/sessions';
import { isFull } from '../../store/store';
import { missedEvents } from '../../system/missed-events';
import type { Context } from '../context/context';

const WHOLE_ID = new RegExp(`^${NEED_ID}$`);

/** Session records that are out of date because a hook could not read its event or write it. */
export function outdatedSessions({ env, store }: Context, sessions: ReadonlyMap<string, Session>): Fleet['unreadable'] {
  const files = missedEvents(env, store.root).flatMap(([missed, at]) => {
    const [name, session] =
      [...sessions].find(([, { host, id }]) => host === store.host && fingerprint(id) === missed) ?? [];
    if (!session) return [SESSIONS.folder];
    // The record's stamp would not do: a status line moves it too.
    return millis(reportedAt(session)) < at ? [`${SESSIONS.folder}/${name}${SESSIONS.extension}`] : [];
  });
  const problem =
    'is out of date: a hook could not write its last event, and `needs doctor` says why. Look at the panes first.';
  const full = { file: SESSIONS.folder, problem: 'may be out of date: the disk is full, so no hook can write' };
  return [
    ...[...new Set(files)].map((file) => ({
      file,
      problem,
      cause: 'event-lost' as const,
      mend: 'needs dismiss lost-events',
    })),
    ...(isFull(store) ? [{ ...full, cause: 'disk-full' as const, mend: 'needs doctor' }] : []),
  ];
}

export const SCAN_OVERDUE: BlindSpot = {
  cause: 'scan-overdue',
  message: 'No tick has checked the closed needs for ten minutes, so one that was edited may have reopened.',
  mend: 'needs tick',
};

/** Needs that another host's record lists as open, and whose files have not arrived. */
export function needsInTransit({ store }: Context, { hosts, rows }: Fleet): BlindSpot[] {
  const known = new Set(rows.map(({ id }) => id));
  const isMissing = (id: string): boolean =>
    !known.has(id) && WHOLE_ID.test(id) && !existsSync(pathOf(store, `${NEEDS.folder}/${id}${NEEDS.extension}`));
  return hosts.flatMap(({ host, open = [] }) => {
    const id = host === store.host ? undefined : open.find(isMissing);
    return id
      ? [
          {
            cause: 'record-in-transit',
            message: `${host} tells of the need ${id}, which has not arrived here.`,
            mend: 'needs sync',
          },
        ]
      : [];
  });
}

/** All machines upgrade together, so another version may not report a wait as we expect. A silent host is named anyway. */
export function hostsOnOtherVersions({ now }: Context, { hosts, here }: Fleet): BlindSpot[] {
  return hosts
    .filter((record) => record.host !== here && record.version !== version && !isSilent(record, now()))
    .map(({ host, version: theirs = '1.1 or earlier' }) => ({
      cause: 'host-version',
      message: `${host} runs needs ${theirs}, and this host runs ${version}, so a wait there may be missed. Upgrade the older one.`,
      mend: 'needs doctor',
    }));
}
