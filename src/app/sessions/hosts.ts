import type { Override } from '../../../schemas/fleet';
import type { Machine } from '../../../schemas/machine';
import type { Session } from '../../../schemas/session';
import { NeedsError } from '../../domain/errors';
import { isStopped, workspaceOverrides } from '../../domain/sessions/mark';
import { checkedWord } from '../../domain/text/words';
import { HOUR, iso, millis } from '../../domain/time';
import { MACHINES, OVERRIDES, overrideName } from '../../store/kinds/all';
import { isExpired } from '../../store/kinds/kind';
import { say } from '../../store/proof/proof';
import { Collection } from '../../store/records/collection';
import { update, withCollection } from '../../store/records/update';
import { ownIdentity } from '../../system/state/identity';
import type { Context } from '../context/context';

// The hosts of a store: which machine goes by which name, and which workspaces the person has stopped.

/** Records the name that this machine goes by, so that two machines with one name are noticed. Twice a day is enough. */
export function publishMachine({ env, store, now }: Context): void {
  const { id } = ownIdentity(env);
  const known = new Collection(store, MACHINES).read(id).record;
  if (known?.host === store.host && Math.abs(now() - millis(known.seenAt)) < 12 * HOUR) return;
  const signer = { by: 'tick', now: now(), startsOver: true };
  withCollection(store, MACHINES, (machines) =>
    update<Machine>(machines, id, signer, () => ({ host: store.host, seenAt: iso(signer.now) })),
  );
}

/** The names that more than one machine has gone by lately. This machine counts under `ownName`. */
export function sharedNames({ env, store, now }: Context, ownName = store.host): string[] {
  const { id } = ownIdentity(env);
  const others = [...new Collection(store, MACHINES).readAll().records].filter(
    ([name, machine]) => name !== id && !isExpired(MACHINES, machine, now()),
  );
  const names = [ownName, ...others.map(([, { host }]) => host)];
  return [...new Set(names.filter((name, at) => names.indexOf(name) !== at))];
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

export function listWorkspaces(context: Context): Workspace[] {
  return readOverrides(context)
    .filter(({ type }) => type === 'workspace')
    .map(workspaceOf);
}

/** Records a deliberate stop, or its end. It touches no session. `place` is `HOST` or `HOST:TMUX_SESSION`. */
export function setWorkspaceState(context: Context, place: string, typedState: string): Workspace {
  const state = checkedWord(typedState, ['stopped', 'running'], 'The state');
  const [host = '', ...rest] = place.trim().split(':');
  if (host === '') throw new NeedsError('usage', 'The host is missing.', 'Write HOST, or HOST:TMUX_SESSION.');
  const override: Override = { type: 'workspace', host, target: rest.join(':'), state };
  writeOverride(context, override);
  return workspaceOf(override);
}

/** A new session shows that its workspace runs again. */
export function resumeWorkspace(context: Context, session: Session): void {
  const overrides = readOverrides(context);
  if (!isStopped(overrides, session)) return;
  for (const { host, target, state } of workspaceOverrides(overrides, session)) {
    if (state === 'stopped') writeOverride(context, { type: 'workspace', host, target, state: 'running' });
  }
}
