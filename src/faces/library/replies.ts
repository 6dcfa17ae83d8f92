import { clearReply, listReplies, type ReplyOptions, replyToSession, sendAnyway } from '../../app/replies/reply';
import type { ReplyRow } from '../../domain/sessions/replies';
import type { Run } from './run';
import { known } from './run';

export interface Replies {
  /** As `needs reply`. Only the person's script may. */
  send(session: string, text: string, options?: ReplyOptions): ReplyRow;
  /** As `needs reply --send`: for a reply that was held back. */
  sendAnyway(id: string, options?: ReplyOptions): ReplyRow;
  /** Oldest first, delivered ones too. */
  list(): ReplyRow[];
  /** As `needs reply --clear`. */
  clear(id: string): ReplyRow;
}

export function repliesOf(run: Run): Replies {
  return {
    send: (session, text, options) =>
      run((context) => replyToSession(context, session, text, known(options, ['question']))),
    sendAnyway: (id, options) => run((context) => sendAnyway(context, id, known(options, ['question']))),
    list: () => run(listReplies),
    clear: (id) => run((context) => clearReply(context, id)),
  };
}
