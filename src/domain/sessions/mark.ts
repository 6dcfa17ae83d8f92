import type { Health, Observation, Override } from '../../../schemas/fleet';
import type { AgentState, Session, Wait } from '../../../schemas/session';
import { by } from '../order';
import { millis } from '../time';
import { dialogsOf, ownWaitOf } from './transitions';

/** In the order in which sessions are listed. */
export const SESSION_MARKS = [
  'needs-you',
  'errored',
  'unknown',
  'working',
  'on-its-work',
  'parked',
  'done',
  'idle',
  'stopped',
  'ended',
] as const;
export type Mark = (typeof SESSION_MARKS)[number];

interface Report {
  agentState: AgentState | null;
  since: string;
  after?: Session['after'] | 'unread';
  wait?: Wait | undefined;
  /** Its client waits for a rate limit to reset, in the middle of a turn. */
  isLimited?: boolean;
}

const BY_STATE: Record<AgentState, Mark> = {
  idle: 'idle',
  running: 'working',
  waiting: 'needs-you',
  finished: 'done',
  failed: 'errored',
  ended: 'ended',
};

const BY_AFTER = { working: 'on-its-work', parked: 'parked' } as const;

/** The one derivation of a session's mark. The first rule that fits decides. */
export function markOf({ agentState, after, isLimited }: Report, health: Health, isStopped: boolean): Mark {
  if (isStopped && health !== 'alive') return 'stopped';
  if (health === 'dead') return agentState === 'ended' ? 'ended' : 'errored';
  if (agentState === null || (agentState === 'ended' && health === 'alive')) return 'unknown';
  if (after === 'unread') return 'unknown';
  if (isLimited) return 'errored';
  if (agentState === 'finished' && after) return BY_AFTER[after] ?? 'unknown';
  return BY_STATE[agentState] ?? 'unknown';
}

/** The dialogs that are open. The client's live status outranks the record, except on one that it does not cover. */
export function openDialogsOf(session: Session, live: Observation['live']): Wait[] {
  const isGone = live !== undefined && live.status !== 'waiting';
  return dialogsOf(session).filter(({ isHidden, unanswered, process }) => !isGone || isHidden || unanswered || process);
}

/** The session's state, corrected by the client's live status, since an approval, a No or Esc may fire no hook. */
export function reportOf(session: Session, live: Observation['live']): Report {
  const { state, since, after } = session;
  const dialog = openDialogsOf(session, live).at(-1);
  const underneath: Report =
    state === 'waiting' && session.isUnread
      ? { agentState: 'finished', since, after: 'unread' }
      : { agentState: state, since, after, wait: ownWaitOf(session), isLimited: session.limit !== undefined };
  if (dialog) return { agentState: 'waiting', since: dialog.since, wait: dialog };
  if (!live || state === 'ended') return underneath;
  if (live.status === 'waiting') {
    const wait: Wait = { type: 'dialog', since: live.since, text: live.waitingFor, options: [] };
    return { agentState: 'waiting', since: live.since, wait };
  }
  if (state !== 'running' && state !== null) return underneath;
  if (live.status === 'idle') return { agentState: live.hasFailed ? 'failed' : 'idle', since: live.since };
  return { agentState: 'running', since: session.dialog || state === null ? live.since : since };
}

type Place = Pick<Session, 'host' | 'pane'>;

/** The overrides for a session's host and for its tmux session. The newest is last. */
export function workspaceOverrides(overrides: readonly Override[], session: Place): Override[] {
  const loc = session.pane?.loc ?? '';
  const targets = loc.includes(':') ? ['', loc.slice(0, loc.lastIndexOf(':'))] : [''];
  return overrides
    .filter(({ type, host, target }) => type === 'workspace' && host === session.host && targets.includes(target))
    .sort(
      by(
        ({ stamp }) => millis(stamp?.at),
        ({ target }) => target,
      ),
    );
}

/** Resuming a tmux session overrules its stopped host. Resuming the host leaves a stopped tmux session stopped. */
export function isStopped(overrides: readonly Override[], session: Place): boolean {
  const isTelling = ({ target, state }: Override): boolean => target !== '' || state === 'stopped';
  return workspaceOverrides(overrides, session).findLast(isTelling)?.state === 'stopped';
}

/** A dismissal hides one mark at one time, so the session's next event, or a crash, ends it. */
export function isDismissed(overrides: readonly Override[], session: Session, mark: Mark, since: string): boolean {
  return overrides.some(
    ({ type, host, target, state, of }) =>
      type === 'dismissal' && host === session.host && target === session.id && state === mark && of === since,
  );
}

export const DISMISSABLE: Mark[] = ['needs-you', 'errored', 'unknown', 'done'];
