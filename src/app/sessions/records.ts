import { DIALOG_ID, type DialogRecord } from '../../../schemas/dialog';
import type { Session, Wait } from '../../../schemas/session';
import { clientNamed } from '../../clients/all';
import { dialogIdOf, excerptOf, groupWithOriginOf } from '../../domain/dialogs/content';
import { orNothing } from '../../domain/errors';
import { same } from '../../domain/hash';
import { contentOf } from '../../domain/merge/stamps';
import { dialogsOf, withDialogs } from '../../domain/sessions/transitions';
import { iso } from '../../domain/time';
import { DIALOGS } from '../../store/kinds/all';
import { SESSIONS, sessionName } from '../../store/kinds/sessions';
import { Collection } from '../../store/records/collection';
import { update, withCollection } from '../../store/records/update';
import { readBytes } from '../../system/files/rooted-files';
import { hasReplyPlugin } from '../../system/state/reply-queue';
import type { Context } from '../context/context';
import { startJob } from '../context/jobs';

export function readSession({ store }: Context, id: string, host = store.host): Session | undefined {
  return new Collection(store, SESSIONS).read(sessionName(host, id)).record;
}

/** Spares listing the folder, and so overlooks a sync tool's conflict copy until `tick` has folded that in. */
export function peekSession({ store }: Context, id: string, host = store.host): Session | undefined {
  return new Collection(store, SESSIONS, SESSIONS.folder, []).read(sessionName(host, id)).record;
}

export function newSession({ store, caller, now }: Context, id: string, agent: string): Session {
  return { id, host: store.host, agent, state: null, since: iso(now()), cwd: caller.cwd };
}

export interface SessionChange {
  before: Session | undefined;
  after: Session;
}

function isNews(before: Session | undefined, after: Session | undefined): after is Session {
  return after !== undefined && after !== before && !(before && same(contentOf(before), contentOf(after)));
}

/**
 * Changes one of this host's sessions, and gives nothing where there was nothing to change. `change` runs once
 * without the lock, as most events change nothing, and again with it.
 */
export function changeSession(
  context: Context,
  id: string,
  change: (session: Session | undefined) => Session | undefined,
  known = readSession(context, id),
): SessionChange | undefined {
  if (!isNews(known, change(known))) return undefined;
  let changed: SessionChange | undefined;
  withCollection(context.store, SESSIONS, (collection) =>
    update(
      collection,
      sessionName(context.store.host, id),
      { by: 'agent', now: context.now(), startsOver: true },
      (before) => {
        const after = change(before);
        changed = isNews(before, after) ? { before, after } : undefined;
        return changed?.after;
      },
    ),
  );
  return changed;
}

/** The session is idle, so no hook will fire in it, and its client can start a turn from outside. */
export function canBeWoken(session: Session | undefined): boolean {
  if (!session || session.state === 'running' || session.state === 'ended') return false;
  if (dialogsOf(session).some(({ unanswered }) => !unanswered)) return false;
  return clientNamed(session.agent)?.wake !== undefined;
}

/** A plugin in the client that runs this command can pass on the person's words as their own message. */
export function canPluginSpeak(context: Context, sessionId: string): boolean {
  return hasReplyPlugin(context.env) && !peekSession(context, sessionId)?.wasInterrupted;
}

/** These sessions have a new message. A busy one finds it at its next hook; a job wakes the idle ones. */
export function requestWake(context: Context, sessionIds: readonly string[]): void {
  if (sessionIds.some((id) => id !== '' && canBeWoken(peekSession(context, id)))) startJob(context, { type: 'wake' });
}

const UNVERIFIED = {
  text: 'What it asks cannot be shown.',
  options: [],
  isHeld: false,
  group: undefined,
  whyNotHeld: 'its record has not arrived, or was changed',
};

/** The id is a digest of the record and shows any change, so the slower schema check is left out. It may throw. */
function verifiedExcerpt({ store }: Context, session: Session, id: string): Partial<Wait> | undefined {
  if (!new RegExp(`^${DIALOG_ID}$`).test(id)) return undefined;
  const record: DialogRecord = JSON.parse(String(readBytes(store, `${DIALOGS.folder}/${id}${DIALOGS.extension}`)));
  const isItsOwn = record.host === session.host && record.sessionId === session.id;
  return isItsOwn && dialogIdOf(record) === id
    ? { ...excerptOf(record.content), group: groupWithOriginOf(record.content) }
    : undefined;
}

/**
 * A sandboxed agent can edit its session's record, and so make a row say `ls` for a dialog that asks for more. It cannot
 * change a dialog's own record without changing the id that an answer goes to, so each excerpt is taken from there.
 */
export function withVerifiedDialogs(context: Context, session: Session): Session {
  if (!session.dialog) return session;
  const verified = (dialog: Wait): Wait => {
    const { id } = dialog;
    return id === undefined
      ? dialog
      : { ...dialog, ...(orNothing(() => verifiedExcerpt(context, session, id)) ?? UNVERIFIED) };
  };
  return withDialogs(session, dialogsOf(session).map(verified));
}
