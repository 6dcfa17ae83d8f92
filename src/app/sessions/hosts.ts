import type { Host, Override } from '../../../schemas/fleet';
import type { Look } from '../../../schemas/look';
import type { Machine } from '../../../schemas/machine';
import type { Session } from '../../../schemas/session';
import { NeedsError, orNothing } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { type Doubt, unverifiedOf } from '../../domain/proof';
import { isStopped, workspaceOverrides } from '../../domain/sessions/mark';
import type { Fleet } from '../../domain/sessions/rows';
import { heardOf, isOutlived, type Signs } from '../../domain/sessions/stops';
import { reportedAt } from '../../domain/sessions/transitions';
import { shellWord } from '../../domain/text/shell-words';
import { checkedWord } from '../../domain/text/words';
import { iso, millis, timeAfter } from '../../domain/time';
import { liveNeeds } from '../../store/index/needs';
import { HOSTS, LOOKS, MACHINES, OVERRIDES, overrideName, SNOOZES } from '../../store/kinds/all';
import { sessionName } from '../../store/kinds/sessions';
import { say, wordsAmong } from '../../store/proof/proof';
import { Collection, type Damaged } from '../../store/records/collection';
import { update, withCollection } from '../../store/records/update';
import { storeExists } from '../../store/store';
import { uniqueWord } from '../../system/files/atomic-write';
import { StateFolder } from '../../system/state/folder';
import { ownIdentity, saveIdentity } from '../../system/state/keys';
import type { Context } from '../context/context';
import { indexedSessions } from './indexed';

// The hosts of a store: which machine goes by which name, and what the person has said of their workspaces and sessions.

/** Records the name that this machine goes by, so that two machines with one name are noticed. */
export function publishMachine({ env, store, now }: Context): void {
  const { id } = ownIdentity(env);
  const known = new Collection(store, MACHINES).read(id).record;
  if (known?.host === store.host && known.isStopped === false) return;
  // An id that could not be saved is a new one each time, and each would pass for a twin.
  if (ownIdentity(env).id !== id) return;
  const signer = { by: 'tick', now: now(), startsOver: true };
  withCollection(store, MACHINES, (machines) =>
    update<Machine>(machines, id, signer, () => ({ host: store.host, seenAt: iso(signer.now), isStopped: false })),
  );
}

/**
 * Notes a heartbeat that this machine is about to write over `last`, and gives the id to put in it. A clone has its
 * original's id, so one that finds a heartbeat under that id which it never wrote takes a new one. The two are then twins.
 */
export function noteHeartbeat({ env, store }: Context, last: Host | undefined, at: string): string | undefined {
  const [notes, name] = [new StateFolder<string>(env, 'heartbeats'), fingerprint(store.host)];
  const [identity, noted] = [ownIdentity(env), notes.read(name)];
  // A sandbox can keep no note, so its heartbeat must name no machine.
  if (!orNothing(() => notes.write(name, timeAfter(millis(at), [noted])))) return undefined;
  const isCloned = noted && last?.machine === identity.id && millis(last.stamp?.at) > millis(noted);
  if (isCloned) saveIdentity(env, { ...identity, id: fingerprint(uniqueWord()) });
  return ownIdentity(env).id;
}

/** The names that more than one machine goes by. This machine counts under `ownName`. */
export function sharedNames({ env, store }: Context, ownName = store.host): string[] {
  const { id } = ownIdentity(env);
  const others = [...new Collection(store, MACHINES).readAll().records].filter(
    ([name, { isStopped }]) => name !== id && isStopped === false,
  );
  const names = [ownName, ...others.map(([, { host }]) => host)];
  return [...new Set(names.filter((name, at) => names.indexOf(name) !== at))];
}

/** Of the machines that go by this name, those that still run say so again with their next tick. */
function stopMachines({ store, now, caller }: Context, host: string): void {
  withCollection(store, MACHINES, (machines) => {
    for (const [id, machine] of machines.readAll().records) {
      if (machine.host === host && machine.isStopped === false)
        update<Machine>(machines, id, { by: caller.role, now: now() }, () => ({ ...machine, isStopped: true }));
    }
  });
}

export interface Workspace {
  host: string;
  /** Null for the whole host. */
  tmuxSession: string | null;
  state: string;
}

export function writeOverride(
  context: Context,
  override: Override,
  isPersons = context.caller.role === 'person',
): void {
  withCollection(context.store, OVERRIDES, (collection) => {
    // The newest override of a host and its tmux sessions wins, so a new one must be stamped later than them all.
    const related = collection.records().filter(({ type, host }) => type === override.type && host === override.host);
    const now = related.reduce((latest, { stamp }) => Math.max(latest, millis(stamp?.at) + 1), context.now());
    if (isPersons) say(collection, overrideName(override), now, override);
    else update(collection, overrideName(override), { by: 'agent', now, startsOver: true }, () => override);
  });
}

function readOverrides({ store }: Context): Override[] {
  return new Collection(store, OVERRIDES).records();
}

function workspaceOf({ host, target, state }: Override): Workspace {
  return { host, tmuxSession: target || null, state };
}

export function signsOfLife(context: Context): Signs {
  const { store, now } = context;
  return {
    hosts: new Collection(store, HOSTS).records(),
    sessions: [...indexedSessions(context).active.values()],
    rows: storeExists(store) ? liveNeeds(store, now()).rows : [],
  };
}

export function listWorkspaces(context: Context): Workspace[] {
  const signs = signsOfLife(context);
  return readOverrides(context)
    .filter(({ type }) => type === 'workspace')
    .map((mark) => workspaceOf(isOutlived(mark, signs) ? { ...mark, state: 'running' } : mark));
}

/** Records a deliberate stop, or its end. It touches no session. `place` is `HOST` or `HOST:TMUX_SESSION`. */
export function setWorkspaceState(context: Context, place: string, typedState: string): Workspace {
  const state = checkedWord(typedState, ['stopped', 'running'], 'The state');
  const [host = '', ...rest] = place.trim().split(':');
  if (host === '') throw new NeedsError('usage', 'The host is missing.', 'Write HOST, or HOST:TMUX_SESSION.');
  const override: Override = { type: 'workspace', host, target: rest.join(':'), state };
  if (state === 'stopped') override.heard = heardOf(override, signsOfLife(context));
  if (state === 'stopped' && override.target === '') stopMachines(context, host);
  writeOverride(context, override);
  return workspaceOf(override);
}

/** Lifts for good the stops that have been outlived, as the ask or session that shows it will not stay. */
export function liftOutlivedStops(context: Context, signs: Signs): void {
  // Dated just after the marks that are here, so that a newer one which is on its way still wins.
  const backdated = { ...context, now: () => 0 };
  for (const { host, target } of readOverrides(context).filter((mark) => isOutlived(mark, signs)))
    writeOverride(backdated, { type: 'workspace', host, target, state: 'running' }, false);
}

/** A new session shows that its workspace runs again. */
export function resumeWorkspace(context: Context, session: Session): void {
  const overrides = readOverrides(context);
  if (!isStopped(overrides, session)) return;
  for (const { host, target, state } of workspaceOverrides(overrides, session)) {
    if (state === 'stopped') writeOverride(context, { type: 'workspace', host, target, state: 'running' });
  }
}

/** A dismissal needs no proof where another host dismissed a session of its own, or an agent here dismissed itself. */
function needsProof({ store }: Context, { type, host, stamp }: Override): boolean {
  return type === 'dismissal' && !(stamp?.host === host && (host !== store.host || stamp.by === 'agent'));
}

type Marks = Required<Pick<Fleet, 'snoozes' | 'overrides' | 'unverified'>> & { damaged: Damaged[] };

/** The person's words on sessions and workspaces that count here, and those that lack their proof. */
export function readMarks(context: Context, sessions: ReadonlyMap<string, Session>): Marks {
  const { store } = context;
  const overrides = new Collection(store, OVERRIDES).readAll();
  const snoozes = new Collection(store, SNOOZES).readAll();
  const marks: Marks = {
    snoozes: [],
    overrides: [],
    unverified: [],
    damaged: [...overrides.damaged, ...snoozes.damaged],
  };
  const noteDoubt = (
    on: string,
    { host, doubt }: { host: string; doubt: Doubt },
    what: string,
    command: string,
  ): void => {
    marks.unverified.push({ ...unverifiedOf(what, host, doubt, `needs ${command} ${shellWord(on)}`), on });
  };
  for (const { record, doubted } of wordsAmong(store, SNOOZES, snoozes.records).values()) {
    if (record) marks.snoozes.push(record);
    if (doubted && millis(doubted.record.until) > context.now())
      noteDoubt(doubted.record.sessionId, doubted, 'snooze', 'snooze --until 2h');
  }
  for (const word of wordsAmong(store, OVERRIDES, overrides.records).values()) {
    const doubted = word.doubted && needsProof(context, word.doubted.record) ? word.doubted : undefined;
    const counting = word.doubted && !doubted ? word.doubted.record : word.record;
    if (counting) marks.overrides.push(counting);
    const session = doubted && sessions.get(sessionName(doubted.record.host, doubted.record.target));
    if (session && reportedAt(session) === doubted.record.of)
      noteDoubt(doubted.record.target, doubted, 'dismissal', 'dismiss');
  }
  return marks;
}

/** What the person has seen on each machine whose word counts here. One that is damaged only leaves more unread. */
export function readLooks({ store }: Context): { looks: Look[] } {
  const words = wordsAmong(store, LOOKS, new Collection(store, LOOKS).readAll().records);
  return { looks: [...words.values()].flatMap(({ record }) => record ?? []) };
}
