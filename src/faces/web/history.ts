import type { Context as Exchange } from 'hono';
import * as z from 'zod/mini';
import type { Context } from '../../app/context/context';
import { type History, readHistory } from '../../app/history/history';
import { markSeen } from '../../app/needs/seen-defaults';
import { checkedArguments } from '../../domain/shape/validate';
import type { Web } from './guard';

const seenSchema = z.strictObject({ ids: z.array(z.string()) });

/** A query has only text. A value that does not convert stays text, for the filter to refuse by name. */
function converted(name: string, text: string): unknown {
  if (name === 'limit') return /^\d+$/.test(text) ? Number(text) : text;
  const isFlag = name === 'peek' || name === 'newDefaults';
  return isFlag && ['true', 'false'].includes(text) ? text === 'true' : text;
}

/** Only the person's token sees a default, and a HEAD shows none. */
export function answerHistory(context: Context, exchange: Exchange<Web>): History {
  const filter = Object.entries(exchange.req.query()).map(([name, text]) => [name, converted(name, text)]);
  const canSee = exchange.get('access') === 'person' && exchange.req.method === 'GET';
  return readHistory(context, Object.fromEntries(filter), canSee);
}

export function answerSeen(context: Context, body: unknown): { seen: string[] } {
  return markSeen(context, checkedArguments(seenSchema, body).ids);
}
