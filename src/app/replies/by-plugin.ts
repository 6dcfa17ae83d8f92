import { isInTurn } from '../../domain/sessions/replies';
import { sessionRows } from '../../domain/sessions/rows';
import { provenReply, queuedReplies } from '../../system/reply-queue';
import type { Context } from '../context/context';
import { gatherSessions } from '../status/status';
import { acceptSignedReplies } from './arrivals';
import { claimReply, giveUpReply, recordDelivery, spokenText } from './carry';

// A plugin runs inside its client, and can speak there as the user. It asks for the text, and then says how that went.

export interface Spoken {
  ids: string[];
  text: string;
  /** A reply waits for the end of the turn, so the plugin should ask again. */
  isWaiting: boolean;
}

export function takeForPlugin(context: Context, sessionId: string): Spoken {
  acceptSignedReplies(context, sessionId);
  const queued = queuedReplies(context.env, sessionId);
  const sessions = queued.length > 0 ? sessionRows(gatherSessions(context), [], context.now()) : [];
  const isWaiting = sessions.some(
    (each) => each.id === sessionId && each.host === context.store.host && isInTurn(each),
  );
  const replies = isWaiting ? [] : queued.filter((reply) => claimReply(context, reply));
  return { ids: replies.map(({ id }) => id), text: spokenText(replies), isWaiting };
}

/** `failure` is empty where the client took the text. */
export function settleForPlugin(context: Context, ids: string[], failure: string): void {
  for (const reply of ids.flatMap((id) => provenReply(context.env, id, ['taken']) ?? [])) {
    if (failure) giveUpReply(context, reply, failure);
    else recordDelivery(context, reply);
  }
}
