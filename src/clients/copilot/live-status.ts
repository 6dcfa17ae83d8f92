import type { Session } from '../../../schemas/session';
import { dialogsOf } from '../../domain/sessions/dialogs';
import { textIn } from '../../domain/shape/values';
import { MINUTE, millis } from '../../domain/time';
import type { LiveStatus } from '../client';
import { type Activity, activityIn } from './activity';
import { FORM_TOOL, PLAN_TOOL } from './call';
import { entryOf, readTranscript, type Transcript } from './transcript';

/** Enough to see how a turn stands. More is read while a dialog is open. */
const RECENT_BYTES = 256 * 1024;

/** A dialog that opened before the first line that was read may still be open. */
function reachesDialogs({ isCut, lines: [first = ''] }: Transcript, session: Session): boolean {
  return !isCut || dialogsOf(session).every(({ since }) => entryOf(first).at < millis(since) - MINUTE);
}

function waitingFor({ requests, calls, turn, steppedAt }: Activity, session: Session): string | undefined {
  if (requests.size > 0) return 'permission prompt';
  if ([...calls.values()].some(({ data }) => [FORM_TOOL, PLAN_TOOL].includes(textIn(data.toolName))))
    return 'input needed';
  // The log leaves out some dialogs, such as an MCP server's form. Those have ended only once the turn has moved on.
  const unlogged = dialogsOf(session).find(({ tool }) => !tool);
  const mayBeOpen = unlogged && turn !== 'aborted' && (calls.size > 0 || steppedAt < millis(unlogged.since));
  return mayBeOpen ? 'input needed' : undefined;
}

/** Nothing where the log does not tell, so that what the hooks reported stands. */
export function statusFromLog(session: Session): LiveStatus | undefined {
  const transcript = readTranscript(session.statusFile ?? '', session.dialog ? undefined : RECENT_BYTES);
  if (!transcript || !reachesDialogs(transcript, session)) return undefined;
  const activity = activityIn(transcript);
  const about = { sessionId: session.id, at: transcript.changedAt, waitingFor: waitingFor(activity, session) ?? '' };
  if (about.waitingFor) return { ...about, status: 'waiting' };
  if (!activity.turn) return undefined;
  if (activity.turn === 'started') return { ...about, status: 'busy' };
  return { ...about, status: 'idle', hasFailed: activity.turn === 'failed' };
}
