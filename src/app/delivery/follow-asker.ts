import { NEED_ID, type Pane } from '../../../schemas/need';
import type { Session } from '../../../schemas/session';
import { same } from '../../domain/hash';
import type { NeedWithRulings } from '../../domain/rulings/state';
import { iso } from '../../domain/time';
import { NeedReader } from '../../store/records/need-reader';
import type { Context } from '../context/context';
import { withNeed } from '../needs/find';
import { stampPane } from '../needs/restamp';
import { ownSessions } from '../sessions/indexed';
import { changeSession } from '../sessions/records';
import { isPending, needsOfSession } from './messages';

// A need names its asker by session and pane, and both can change under it.

function paneFor(session: Session, old: Pane): Pane {
  const { socket: _socket, ...rest } = old;
  return { ...(session.pane ? { ...rest, ...session.pane } : old), sessionId: session.id };
}

function handTo(context: Context, session: Session, needs: readonly NeedWithRulings[]): void {
  for (const { need } of needs.filter(({ need }) => !same(need.pane, paneFor(session, need.pane)))) {
    withNeed(context, need, (found, needReader) =>
      stampPane(context, needReader, found, paneFor(session, found.need.pane)),
    );
  }
}

/** Moves a session's pending needs to the pane in which it was resumed. */
export function followToPane(context: Context, session: Session): void {
  handTo(context, session, needsOfSession(context, session.id).filter(isPending));
}

/** Ends the sessions that this one's process ran before it, and gives their ids. */
export function endReplaced(context: Context, heir: Session): string[] {
  const others = ownSessions(context).filter(
    ({ id, process }) => id !== heir.id && process && same(process, heir.process),
  );
  // The old session normally reports its own end first, but that hook can be cut short.
  const ended = {
    state: 'ended',
    since: iso(context.now()),
    isReplaced: true,
    dialog: undefined,
    wait: undefined,
    awaitsVerdict: undefined,
  } as const;
  for (const { id } of others) {
    changeSession(context, id, (session) => (session && !session.isReplaced ? { ...session, ...ended } : undefined));
  }
  return others.map(({ id }) => id);
}

/** After `/clear` the process has a new session id. Closed needs move to it too, as their rulings may yet be changed. */
export function inheritNeeds(context: Context, heir: Session): void {
  for (const id of endReplaced(context, heir)) handTo(context, heir, needsOfSession(context, id));
}

/** An MCP server may have no session id, or an old one. The hook event after `needs_add` has the right one. */
export function claimAddedNeed(context: Context, session: Session, addResult: string): void {
  const id = new RegExp(NEED_ID).exec(addResult)?.[0];
  const found = id === undefined ? undefined : new NeedReader(context.store).read(id).found;
  if (found && found.need.pane.host === session.host && isPending(found)) handTo(context, session, [found]);
}
