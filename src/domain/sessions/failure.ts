import type { Health, Observation } from '../../../schemas/fleet';
import type { Session } from '../../../schemas/session';
import { by } from '../order';
import { millis } from '../time';
import { waitOf } from './transitions';

/** Why a session is `errored`. */
export interface Failure {
  cause: 'crash' | 'limit' | 'error';
  /** The error, as its client gave it. */
  error: string;
  /** The dialog or the question that it was waiting on when it crashed. */
  waitedOn: string;
  /** When a limit resets; null where its client has not said. */
  resetsAt: string | null;
  /** Its client goes on by itself then. */
  goesOn: boolean;
}

const LIMIT = /(rate|usage|session|weekly).?limit|\b429\b|quota|RESOURCE_EXHAUSTED/i;
/** The last reading may be from just before the window was used up. */
const USED_UP_FROM = 90;

/** It can go on only once every window that is used up has reset. */
function resetOfQuota({ quota = [], since }: Session): string | undefined {
  const open = quota.filter(({ resetsAt }) => millis(resetsAt ?? undefined) > millis(since));
  const usedFrom = (least: number): typeof quota => open.filter(({ usedPercent }) => (usedPercent ?? 0) >= least);
  const latest = usedFrom(100)
    .sort(by(({ resetsAt }) => millis(resetsAt ?? undefined)))
    .at(-1);
  return (
    (
      latest ??
      usedFrom(USED_UP_FROM)
        .sort(by(({ usedPercent }) => usedPercent ?? 0))
        .at(-1)
    )?.resetsAt ?? undefined
  );
}

export function failureOf(
  session: Session,
  health: Health,
  live: Observation['live'],
  waitsOutLimits: boolean,
): Failure {
  const { state, limit, message = '' } = session;
  const error = live?.error ?? (state === 'failed' || limit ? message : '');
  const plain = { error, waitedOn: '', resetsAt: null, goesOn: false };
  if (health === 'dead') return { ...plain, cause: 'crash', waitedOn: waitOf(session)?.text ?? '' };
  if (!limit && !LIMIT.test(error)) return { ...plain, cause: 'error' };
  const resetsAt = limit?.resetsAt ?? live?.resetsAt ?? resetOfQuota(session) ?? null;
  const isRetrying = state === 'running' && limit !== undefined;
  return { ...plain, cause: 'limit', resetsAt, goesOn: isRetrying || (waitsOutLimits && resetsAt !== null) };
}
