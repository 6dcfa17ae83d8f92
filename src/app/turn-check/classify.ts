import { CLIENTS } from '../../clients/all';
import { classifyTurn } from '../../domain/turn-check/builtin/classify';

const RESTART_CLIENT = new RegExp(`\\b(restart) (?:${CLIENTS.map(({ name }) => name).join('|')})\\b`, 'gi');

/** The built-in verdict. Its rules know no client by name, so "restart CLIENT" is put into their words first. */
export function builtinVerdict(text: string): ReturnType<typeof classifyTurn> {
  return classifyTurn(text.replace(RESTART_CLIENT, '$1 this session'));
}
