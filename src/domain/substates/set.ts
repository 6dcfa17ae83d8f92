import * as z from 'zod/mini';
import { LIMITS } from '../../../schemas/limits';
import { KINDS } from '../../../schemas/names';
import { type SubState, type SubStateInput, subStateInputSchema, subStateSetSchema } from '../../../schemas/substates';
import { NeedsError, type Problem, Refused } from '../errors';
import { conform, onePerField, validate } from '../shape/validate';
import { isMapping, mappingIn } from '../shape/values';
import { redact, secretProblems } from '../text/secrets';
import { nearest } from '../text/words';

export const PRESET: SubState[] = [
  {
    id: 'decision',
    name: 'Needs a decision',
    description: 'An answer typed in reply is enough: a choice, an approval, a confirmation or a missing fact.',
    parent: 'waiting',
  },
  {
    id: 'act',
    name: 'Needs you to act',
    description:
      'The person must go and do something elsewhere: log in, add a key, run a command or try it on a device.',
    parent: 'waiting',
    kinds: ['credential'],
  },
];

function idFrom(name: string, taken: ReadonlySet<string>): string {
  const letters = name
    .slice(0, 200)
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f']/g, '');
  const words = letters
    .split(/[^a-z0-9]+/)
    .filter(Boolean)
    .join('-');
  const stem = /^[a-z]/.test(words) ? words : `state-${words}`;
  for (let number = 1; ; number++) {
    const ending = number === 1 ? '' : `-${number}`;
    const id = stem.slice(0, 32 - ending.length).replace(/-$/, '') + ending;
    if (!taken.has(id)) return id;
  }
}

function completed(inputs: readonly SubStateInput[]): SubState[] {
  const taken = new Set(inputs.map(({ id }) => id?.trim() ?? ''));
  return inputs.map(({ id, name = '', description = '', kinds = [], projects = [] }) => {
    const own = id?.trim() || idFrom(name, taken);
    taken.add(own);
    const state = { id: own, name: name.trim(), description: description.trim(), parent: 'waiting' } as const;
    return {
      ...state,
      ...(kinds.length > 0 && { kinds: [...new Set(kinds)] }),
      ...(projects.length > 0 && { projects: [...new Set(projects.map((project) => project.trim()))] }),
    };
  });
}

export function repeatsIn(states: readonly SubState[]): Problem[] {
  return (['id', 'name'] as const).flatMap((key) =>
    states.flatMap((state, at) => {
      const first = states.findIndex((other) => other[key].toLowerCase() === state[key].toLowerCase());
      const problem = { rule: 'schema', field: `states[${at}].${key}`, message: `"${state[key]}" is used twice` };
      return first < at ? [{ ...problem, mend: `Give each sub-state its own ${key}.` }] : [];
    }),
  );
}

function secretsIn(states: readonly SubState[]): Problem[] {
  const mend = 'Take it out: the set is synced, and sent to the classifier.';
  return states.flatMap((state, at) =>
    (['id', 'name', 'description', 'projects'] as const).flatMap((key) =>
      secretProblems(`states[${at}].${key}`, String(state[key] ?? ''), mend),
    ),
  );
}

const MENDS: Record<string, string> = {
  id: 'Write it like needs-review, or leave it out to have it made from the name.',
  name: 'Give the column a heading of 1 to 40 characters.',
  description: 'Say in 1 to 300 characters what belongs in the column.',
};

function withOwnMend(problem: Problem): Problem {
  return { ...problem, mend: MENDS[problem.field.replace(/.*\./, '')] ?? problem.mend };
}

/** A list of sub-states, alone or under `states`. What `show --json` prints beside it is ignored. */
function listIn(data: unknown): unknown {
  if (Array.isArray(data)) return data;
  if (isMapping(data) && 'states' in data) return data.states;
  throw new NeedsError('usage', 'That is not a set of sub-states.', 'Give a list, or "states:" and a list.');
}

function checkedStates(list: unknown): SubState[] {
  const misread: Problem[] = [];
  const inputs = (conform(z.array(subStateInputSchema), list, 'states', misread) ?? []) as SubStateInput[];
  const states = completed(inputs.slice(0, LIMITS.subStates + 1));
  const secrets = secretsIn(states);
  const found = onePerField([
    ...secrets,
    ...misread,
    ...validate(subStateSetSchema, { states }).problems.map(withOwnMend),
    ...repeatsIn(states),
  ]);
  if (found.length === 0) return states;
  const problems = found.map((problem) => ({ ...problem, message: redact(problem.message) }));
  const [message, hint] = ['The set was refused, and nothing was written.', 'Mend each problem and try again.'];
  throw secrets.length > 0 ? new Refused(message, hint, problems) : new NeedsError('usage', message, hint, problems);
}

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
