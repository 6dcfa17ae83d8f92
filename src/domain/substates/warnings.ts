import type { Kind } from '../../../schemas/need';
import { projectKey } from '../projects';
import { PRESET } from './set';

export const BUILTIN_CANNOT_JUDGE = 'the builtin classifier knows only "decision" and "act", and cannot judge this set';
const BUILTIN_IDS = ['decision', 'act'];

interface State {
  id?: string | undefined;
  name: string;
  kinds?: Kind[] | undefined;
  projects?: string[] | undefined;
}

export function builtinCanJudge(states: readonly Pick<State, 'id'>[]): boolean {
  return BUILTIN_IDS.every((id) => states.some((state) => state.id === id));
}

function placingWarning(states: readonly State[], provider: string): string | undefined {
  if (provider === 'off') return 'Waits will show as Not sorted: turn check is off. Needs still go by their kind.';
  if (provider !== 'builtin') return undefined;
  if (!builtinCanJudge(states))
    return `Waits will show as Not sorted: ${BUILTIN_CANNOT_JUDGE}. Needs still go by their kind.`;
  const others = states
    .filter(({ id = '', projects }) => !projects?.length && !BUILTIN_IDS.includes(id))
    .map(({ name }) => `"${name}"`);
  return others.length > 0
    ? `The builtin classifier knows only "decision" and "act", so it will place no wait in ${others.join(' or ')}.`
    : undefined;
}

/** The builtin classifier goes by a column's id, and any other by its description. None goes by its name alone. */
export function renameWarning(state: State & { description: string }, provider: string): string | undefined {
  const preset = PRESET.find(({ id }) => id === state.id);
  if (!preset || preset.name === state.name.trim()) return undefined;
  if (provider !== 'builtin' && preset.description !== state.description.trim()) return undefined;
  return `The name changes, but the meaning stays “${preset.name}”. ${preset.description} For another meaning, add a column.`;
}

/** A column does not get a kind or a project that an earlier one takes. `keyOf` tells when two are the same. */
function takenEarlier(states: readonly State[], what: 'kind' | 'project', keyOf: (name: string) => string): string[] {
  return states.flatMap((state, at) => {
    const taken = states.slice(0, at).flatMap((earlier) => earlier[`${what}s`]?.map(keyOf) ?? []);
    const lost = (state[`${what}s`] ?? []).filter((name) => taken.includes(keyOf(name)));
    return lost.map((name) => `An earlier column takes the ${what} ${name}, so "${state.name}" will not get it.`);
  });
}

export function warningsOf(states: readonly State[], provider: string): string[] {
  if (states.length === 0) return [];
  const placing = placingWarning(states, provider) ?? [];
  return [placing, takenEarlier(states, 'kind', String), takenEarlier(states, 'project', projectKey)].flat();
}
