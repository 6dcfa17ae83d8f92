import type { Context as Exchange, MiddlewareHandler } from 'hono';
import { NeedsError } from '../../domain/errors';
import { failure } from './failure';
import type { Web } from './guard';

/** An oversized body is drained up to this many times the limit, as a client cut off mid-send gets no error. */
const DRAIN_FACTOR = 8;

export function boundedBody(mebibytes: number): MiddlewareHandler<Web> {
  const most = mebibytes * 1024 * 1024;
  const error = new NeedsError('usage', `The body is over the limit of ${mebibytes} MiB.`, 'Send less.');
  return async (exchange, next) => {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of exchange.req.raw.body ?? []) {
      size += chunk.length;
      if (size <= most) chunks.push(chunk);
      else if (size > DRAIN_FACTOR * most) break;
    }
    if (size > most) return failure(exchange, error, 413);
    exchange.set('body', new TextDecoder().decode(Buffer.concat(chunks)));
    return next();
  };
}

/** Call it after `boundedBody`. */
export function jsonBody(exchange: Exchange<Web>): unknown {
  const text = exchange.get('body');
  try {
    return text.trim() === '' ? {} : JSON.parse(text);
  } catch {
    throw new NeedsError('usage', 'The body is not valid JSON.', 'Send one JSON object.');
  }
}
