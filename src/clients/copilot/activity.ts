import { mappingIn, textIn } from '../../domain/shape/values';
import { type Entry, entriesOf, type Transcript } from './transcript';

const TELLING =
  /^(permission\.(requested|completed)|tool\.execution_(start|complete)|user\.message|assistant\.turn_start|abort|session\.(error|resume)|hook\.start)$/;

/** What a session is in the middle of, by its log. */
export interface Activity {
  /** The main agent's turn. Nothing where the log does not tell. */
  turn: 'started' | 'aborted' | 'failed' | undefined;
  /** When the turn last took a step. */
  steppedAt: number;
  /** The start of each tool call that has not ended, by the call's id. */
  calls: Map<string, Entry>;
  /** Each permission that is being asked for, by the request's id. */
  requests: Map<string, Entry>;
  /** The start of each call that the person has refused. No hook tells of those. */
  refused: Entry[];
}

function takeStep(activity: Activity, { subagent, at }: Entry, turn: Activity['turn']): void {
  if (subagent) return;
  Object.assign(activity, { turn, steppedAt: at });
  if (turn !== 'started') activity.calls.clear();
}

function take(activity: Activity, entry: Entry): void {
  const { calls, requests, refused } = activity;
  const { type, data } = entry;
  const [callId, requestId] = [textIn(data.toolCallId), textIn(data.requestId)];
  const call = calls.get(callId);
  if (type === 'tool.execution_start') calls.set(callId, entry);
  else if (type === 'tool.execution_complete') calls.delete(callId);
  else if (type === 'permission.requested') requests.set(requestId, entry);
  else if (type === 'permission.completed') {
    requests.delete(requestId);
    if (call && !textIn(mappingIn(data.result).kind).startsWith('approved')) refused.push(call);
  } else if (type === 'session.resume') {
    requests.clear();
    calls.clear();
    activity.turn = undefined;
  } else if (type === 'abort') takeStep(activity, entry, 'aborted');
  else if (type === 'session.error') takeStep(activity, entry, 'failed');
  else if (type !== 'hook.start' || data.hookType === 'userPromptSubmitted') takeStep(activity, entry, 'started');
}

export function activityIn(transcript: Transcript): Activity {
  const activity: Activity = { turn: undefined, steppedAt: 0, calls: new Map(), requests: new Map(), refused: [] };
  for (const entry of entriesOf(transcript, TELLING)) take(activity, entry);
  return activity;
}
