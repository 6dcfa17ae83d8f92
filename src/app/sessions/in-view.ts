import type { Session } from '../../../schemas/session';
import { orNothing } from '../../domain/errors';
import { unreadTurnsOf, withTurnsRead } from '../../domain/sessions/conversation';
import { millis, SECOND } from '../../domain/time';
import { PRESENCE } from '../../store/kinds/all';
import { readWord } from '../../store/proof/proof';
import { panesInView } from '../../system/programs/tmux';
import type { Context } from '../context/context';
import { ownSessions } from './indexed';
import { changeSession } from './records';

/** A screen reads the status many times a second. */
const ASK_EVERY_MS = 2 * SECOND;
let askedAt = Number.NEGATIVE_INFINITY;

/**
 * Marks the turns of these sessions as read where their pane is in view in an attached tmux, unless the person has said
 * that they are away. It gives true where it marked any, and never throws.
 */
export function readWhereInView(context: Context, sessions: readonly Session[]): boolean {
  const { env, store } = context;
  const unread = sessions.filter(
    (each) => each.host === store.host && each.pane?.socket && unreadTurnsOf(each).length > 0,
  );
  if (unread.length === 0 || performance.now() < askedAt + ASK_EVERY_MS) return false;
  askedAt = performance.now();
  const sockets = new Set(unread.map(({ pane }) => pane?.socket ?? ''));
  const inView = new Map([...sockets].map((socket) => [socket, panesInView(socket, env)]));
  // A pane that has had several sessions may show any of them.
  const isShared = ({ id, pane }: Session): boolean =>
    ownSessions(context).some(
      (other) =>
        other.id !== id &&
        other.state !== 'ended' &&
        other.pane?.socket === pane?.socket &&
        other.pane?.paneId === pane?.paneId,
    );
  const seen = unread.filter(
    (each) => inView.get(each.pane?.socket ?? '')?.includes(each.pane?.paneId ?? '-') && !isShared(each),
  );
  if (seen.length === 0 || readWord(store, PRESENCE, PRESENCE.name).record?.away) return false;
  const read = (shown: Session): unknown => {
    const upTo = millis(unreadTurnsOf(shown).at(-1)?.at);
    return orNothing(() => changeSession(context, shown.id, (session) => session && withTurnsRead(session, upTo)));
  };
  return seen.filter(read).length > 0;
}
