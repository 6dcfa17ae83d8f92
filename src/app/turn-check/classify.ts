import { CLIENTS } from '../../clients/all';
import { classifyTurn } from '../../domain/turn-check/builtin/classify';
import { isReadable } from '../../domain/turn-check/builtin/language';
import { isWaiting } from '../../domain/turn-check/verdict';

const RESTART_CLIENT = new RegExp(`\\b(restart) (?:${CLIENTS.map(({ name }) => name).join('|')})\\b`, 'gi');

/** The built-in verdict. Its rules know no client by name, so "restart CLIENT" is put into their words first. */
export function builtinVerdict(text: string): ReturnType<typeof classifyTurn> {
  const reading = classifyTurn(text.replace(RESTART_CLIENT, '$1 this session'));
  return isWaiting(reading.verdict) || isReadable(text) ? reading : { ...reading, confidence: 0, isUnread: true };
}
