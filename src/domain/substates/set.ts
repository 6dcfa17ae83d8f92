import * as z from 'zod/mini';
import { LIMITS } from '../../../schemas/limits';
import { type SubState, type SubStateInput, subStateInputSchema, subStateSetSchema } from '../../../schemas/substates';
import { NeedsError, type Problem, Refused } from '../errors';
import { conform, onePerField, validate } from '../shape/validate';
import { isMapping } from '../shape/values';
import { redact, secretProblems } from '../text/secrets';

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
export function listIn(data: unknown): unknown {
  if (Array.isArray(data)) return data;
  if (isMapping(data) && 'states' in data) return data.states;
  throw new NeedsError('usage', 'That is not a set of sub-states.', 'Give a list, or "states:" and a list.');
}

export function checkedStates(list: unknown): SubState[] {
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
