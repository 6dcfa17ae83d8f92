// The table of operations. The routes, the MCP tools and the library are made from it, and the terminal inbox calls it.
// The commands call the functions themselves, so that their bundles stay small.
import { assertPerson } from '../../domain/caller';
import type { Call } from '../../domain/inbox/action';
import { checkedArguments } from '../../domain/shape/validate';
import { mappingIn } from '../../domain/shape/values';
import type { Context } from '../context/context';
import { DIALOGS, LOST_ANSWERS, RULES, RULING } from './answering';
import { ASKING } from './asking';
import { BOARD } from './board';
import { AS_GIVEN, fieldsOf, type Operation } from './operation';
import { HISTORY, itemOperations, STATUS } from './overview';
import { REPLIES, SESSIONS } from './sessions';
import { SUBSTATES } from './substates';
import { UPKEEP } from './upkeep';

// These two name their types, so that the library's published types keep the entries' doc comments.
export const NEEDS: typeof ASKING & typeof RULING = { ...ASKING, ...RULING };
export const ITEMS: ReturnType<typeof itemOperations> = itemOperations(performCall);

/** By group, then by verb. MCP lists its tools in this order. */
export const OPERATIONS: Record<string, object> = {
  status: STATUS,
  needs: NEEDS,
  sessions: SESSIONS,
  dialogs: DIALOGS,
  rules: RULES,
  lostAnswers: LOST_ANSWERS,
  replies: REPLIES,
  items: ITEMS,
  history: HISTORY,
  board: BOARD,
  substates: SUBSTATES,
  upkeep: UPKEEP,
};

/** Every entry that the table has now. A face calls this when it is made. */
export function allOperations(): (Operation & { group: string; verb: string })[] {
  return Object.entries(OPERATIONS).flatMap(([group, verbs]) =>
    Object.entries(verbs).map(([verb, entry]) => ({ ...entry, group, verb })),
  );
}

/** Checks the input and the caller, and runs the operation. */
export function performOperation(context: Context, { input: schema, who, run }: Operation, given: unknown): unknown {
  const input = mappingIn(checkedArguments(schema, given));
  for (const [name, field] of Object.entries(fieldsOf(schema))) {
    if (field === AS_GIVEN) input[name] = mappingIn(given)[name];
  }
  if (who) assertPerson(context.caller, typeof who.person === 'string' ? who.person : who.person(input));
  return run(context, input);
}

/** Performs what an action of the inbox names. */
export function performCall(context: Context, { operation, input }: Call): unknown {
  const entry = allOperations().find(({ group, verb }) => `${group}.${verb}` === operation);
  if (!entry) throw new Error(`There is no operation "${operation}".`);
  return performOperation(context, entry, input);
}
