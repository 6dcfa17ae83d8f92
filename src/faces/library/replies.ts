import { clearReply, listReplies, replyToSession } from '../../app/replies/reply';
import type { ReplyRow } from '../../domain/sessions/replies';
import type { Run } from './run';

export interface Replies {
  /** As `needs reply`. Only the person's script may. */
  send(session: string, text: string): ReplyRow;
  /** Oldest first, delivered ones too. */
  list(): ReplyRow[];
  /** As `needs reply --clear`. */
  clear(id: string): ReplyRow;
}

export function repliesOf(run: Run): Replies {
  return {
    send: (session, text) => run((context) => replyToSession(context, session, text)),
    list: () => run(listReplies),
    clear: (id) => run((context) => clearReply(context, id)),
  };
}
