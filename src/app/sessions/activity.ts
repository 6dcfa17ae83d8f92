import type { Observation } from '../../../schemas/fleet';
import type { Session } from '../../../schemas/session';
import { activityIn, stallOf } from '../../domain/sessions/activity';
import { reportOf } from '../../domain/sessions/mark';
import { millis } from '../../domain/time';
import { stepsOf } from '../../system/state/session-folder';
import type { Context } from '../context/context';

/** Adds to the probe's findings what each session of this host is doing, and whether it has stalled. */
export function withActivity(
  { env, store, now }: Context,
  sessions: readonly Session[],
  probed: Map<string, Observation>,
): Map<string, Observation> {
  for (const session of sessions) {
    const found = session.host === store.host && session.state !== 'ended' && probed.get(session.id);
    if (!found) continue;
    const { agentState, since, after } = reportOf(session, found.live);
    const [steps, isInTurn] = [stepsOf(env, session.id), agentState === 'running'];
    const isAtWork = found.health === 'alive' && (isInTurn || (agentState === 'finished' && after === 'working'));
    const reportedAt = Math.max(millis(since), millis(session.dialogEndedAt));
    const stalled = isAtWork ? stallOf(steps, reportedAt, isInTurn, now()) : undefined;
    probed.set(session.id, { ...found, activity: activityIn(steps, isInTurn), stalled });
  }
  return probed;
}
