import { type Session, sessionSchema } from '../../../schemas/session';
import { fingerprint } from '../../domain/hash';
import { matching } from '../../domain/resolve';
import { hasLongEnded } from '../../domain/sessions/transitions';
import { newestReadings, type QuotaSource } from '../../domain/sessions/usage';
import { whyNotUnderstood } from '../../domain/shape/validate';
import { type IndexedFolder, readIndexed } from '../../store/index/outlines';
import { SESSIONS } from '../../store/kinds/sessions';
import { healthOfProcess, ownNamespace } from '../../system/programs/processes';
import type { Context } from '../context/context';

/** Enough of a session that ended long ago to tell whether it has to be read after all. */
interface SessionOutline extends Pick<Session, 'id' | 'host' | 'pane' | 'quota'> {
  /** The pid namespace of a process that we could not see. A command that runs in there may find it alive. */
  unseenIn?: string | undefined;
}

interface Summary {
  hosts: string[];
  unseenIn: string[];
  quota: QuotaSource[];
}

export type IndexedSessions = IndexedFolder<Session, SessionOutline, Summary>;

function outlineOf({ store, env, now }: Context, session: Session): SessionOutline | undefined {
  if (!hasLongEnded(session, now()) || whyNotUnderstood(sessionSchema, session)) return undefined;
  const { id, host, pane, quota, process, isReplaced } = session;
  const outline = { id, host, quota, pane: pane && { paneId: pane.paneId, loc: pane.loc } };
  // A process that is alive after reporting its end shows as `unknown`, so its session must still be read.
  if (host !== store.host || isReplaced || !process || process.isShared) return outline;
  if (process.namespace !== ownNamespace()) return { ...outline, unseenIn: process.namespace };
  return healthOfProcess(process, env) === 'dead' ? outline : undefined;
}

function summarise(outlines: SessionOutline[]): Summary {
  return {
    hosts: [...new Set(outlines.map(({ host }) => host))],
    unseenIn: [...new Set(outlines.flatMap(({ unseenIn }) => unseenIn ?? []))],
    quota: newestReadings(outlines).map(({ host, ...reading }) => ({ host, quota: [reading] })),
  };
}

/** Reads these records, and adds them to the active ones. */
export function include(indexed: IndexedSessions, names: string[]): void {
  for (const name of names) {
    const session = !indexed.active.has(name) && indexed.read(name);
    if (session) indexed.active.set(name, session);
  }
}

export function includeWhere(indexed: IndexedSessions, isWanted: (outline: SessionOutline) => boolean): void {
  const names = indexed.outlines().flatMap((outline) => (isWanted(outline) ? outline.name : []));
  include(indexed, names);
}

/** The sessions that ended long ago are only outlined. All others are read, and are `active`. */
export function indexedSessions(context: Context): IndexedSessions {
  const { store } = context;
  const outline = (session: Session): SessionOutline | undefined => outlineOf(context, session);
  const indexed = readIndexed(store, SESSIONS, { name: fingerprint(store.host), outlineOf: outline, summarise });
  const isInSight = ({ unseenIn }: SessionOutline): boolean => unseenIn === ownNamespace();
  if (indexed.summary.unseenIn.includes(ownNamespace())) includeWhere(indexed, isInSight);
  return indexed;
}

/** This host's sessions, without those that ended long ago. */
export function ownSessions(context: Context): Session[] {
  return [...indexedSessions(context).active.values()].filter(({ host }) => host === context.store.host);
}

/** Makes active the sessions that `text` can name. */
export function includeNamed(indexed: IndexedSessions, text: string): void {
  const names = matching('session', indexed.outlines(), text).map(({ name }) => name);
  include(indexed, names);
}
