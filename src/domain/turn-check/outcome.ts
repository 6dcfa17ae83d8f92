import type { TurnEnd } from '../sessions/event';
import type { TurnOutcome } from '../sessions/transitions';
import { isOnlyAServer } from './builtin/servers';
import { appliedVerdict, isWaiting, type Judgement } from './verdict';

/** The background work that the hook event reports. */
export type Facts = 'working' | 'parked' | 'done';

export function factsOf({ tasks = [], hasCrons }: TurnEnd, isHandoff: boolean): Facts {
  if (isHandoff) return 'done';
  if (tasks.some((task) => !isOnlyAServer(task))) return 'working';
  return hasCrons ? 'parked' : 'done';
}

/** An ask wins. Otherwise, tasks known to be running win over what the text says. */
export function outcomeOf(judgement: Judgement | undefined, facts: Facts): TurnOutcome {
  if (judgement?.isUnread) return 'unread';
  const verdict = judgement ? appliedVerdict(judgement) : 'done';
  if (isWaiting(verdict)) return 'waiting';
  if (facts === 'working' || verdict === 'working') return 'working';
  return facts === 'parked' || verdict === 'parked' ? 'parked' : 'done';
}
