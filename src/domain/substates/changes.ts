import { KINDS } from '../../../schemas/need';
import type { SubState } from '../../../schemas/substates';
import { NeedsError } from '../errors';
import { mappingIn } from '../shape/values';
import { nearest } from '../text/words';
import { checkedStates, listIn, PRESET } from './set';

export type SetChange =
  | { action: 'preset' }
  | { action: 'clear' }
  | { action: 'set'; states: unknown }
  | { action: 'add'; state: unknown }
  | { action: 'edit'; id: string; state: unknown }
  | { action: 'remove'; id: string }
  | { action: 'order'; ids: string[] };

export interface ChangedSet {
  states: SubState[];
  change: string;
}

/** Whether the change ignores the current set. */
export function startsOver({ action }: SetChange): boolean {
  return action === 'set' || action === 'preset' || action === 'clear';
}

function find(states: readonly SubState[], text: string): SubState {
  const wanted = text.trim().toLowerCase();
  const found = states.find(({ id }) => id === wanted) ?? states.find(({ name }) => name.toLowerCase() === wanted);
  if (found) return found;
  const ids = states.map(({ id }) => id);
  const hint =
    ids.length > 0 ? `Did you mean "${nearest(text, ids)}"? The ids are ${ids.join(', ')}.` : 'There is no set.';
  throw new NeedsError('not-found', `There is no sub-state "${text}".`, hint);
}

function edited(states: readonly SubState[], old: SubState, given: unknown): ChangedSet {
  const fields = Object.entries(mappingIn(given)).filter(([, value]) => value !== undefined);
  if (fields.length === 0)
    throw new NeedsError('usage', 'The edit is empty.', 'Give a name, a description, kinds or projects.');
  const next = states.map((state) => (state === old ? { ...known(old), ...Object.fromEntries(fields) } : known(state)));
  const change = `edited the ${fields.map(([key]) => key).join(' and ')} of ${old.id}`;
  return { states: withUnknownKeys(checkedStates(next), states), change };
}

function known({ id, name, description, kinds, projects }: SubState): object {
  return { id, name, description, kinds: kinds?.filter((kind) => KINDS.includes(kind)), projects };
}

/** A newer release may have stored keys and values that we do not know, and one change must not drop them. */
function withUnknownKeys(next: SubState[], old: readonly SubState[]): SubState[] {
  return next.map((state, at) => {
    const { kinds: before = [], projects: _projects, ...rest } = old[at] ?? state;
    const kinds = [...(state.kinds ?? []), ...before.filter((kind) => !KINDS.includes(kind))];
    return { ...rest, ...state, parent: rest.parent, ...(kinds.length > 0 && { kinds }) };
  });
}

function idsOf(states: readonly SubState[]): string {
  return states.map(({ id }) => id).join(', ');
}

export function applyChange(states: readonly SubState[], change: SetChange): ChangedSet {
  switch (change.action) {
    case 'preset':
      return { states: PRESET, change: 'set the preset' };
    case 'clear':
      return { states: [], change: 'cleared the set' };
    case 'set': {
      const next = checkedStates(listIn(change.states));
      return { states: next, change: next.length > 0 ? `set ${idsOf(next)}` : 'cleared the set' };
    }
    case 'add': {
      const next = withUnknownKeys(checkedStates([...states.map(known), change.state ?? {}]), states);
      return { states: next, change: `added ${next.at(-1)?.id}` };
    }
    case 'edit':
      return edited(states, find(states, change.id), change.state);
    case 'remove': {
      const old = find(states, change.id);
      return { states: states.filter((state) => state !== old), change: `removed ${old.id}` };
    }
    case 'order': {
      const next = [...new Set([...change.ids.map((id) => find(states, id)), ...states])];
      return { states: next, change: `ordered ${idsOf(next)}` };
    }
  }
}
