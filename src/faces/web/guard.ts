// What every request must pass, and how a failure is answered.
import type { Context as Exchange, MiddlewareHandler } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { Access } from '../../app/serve/access';
import { asNeedsError, type ErrorCode, errorJson, NeedsError, Refused } from '../../domain/errors';

const STATUS: Record<ErrorCode, ContentfulStatusCode> = {
  fault: 500,
  usage: 400,
  refused: 409,
  'not-found': 404,
  ambiguous: 400,
  'nothing-yet': 409,
};

export function failure(exchange: Exchange, thrown: unknown, status?: ContentfulStatusCode): Response {
  const error = asNeedsError(thrown);
  return exchange.json(errorJson(error), status ?? STATUS[error.code]);
}

export interface Web {
  Variables: { access: Access; token: string; body: string };
}

const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'connect', 'manifest'].map((kind) => `${kind}-src 'self'`),
  // An <img> cannot send the token, so a picture is fetched and shown as a blob.
  "img-src 'self' blob:",
  ...['base-uri', 'form-action', 'frame-ancestors'].map((directive) => `${directive} 'none'`),
].join('; ');

export const strictHeaders: MiddlewareHandler = async (exchange, next) => {
  await next();
  exchange.header('content-security-policy', POLICY);
  exchange.header('x-content-type-options', 'nosniff');
  exchange.header('referrer-policy', 'no-referrer');
  exchange.header('cache-control', 'no-store');
};

function refusal(exchange: Exchange, status: 401 | 403, message: string, hint: string): Response {
  return failure(exchange, new Refused(message, hint), status);
}

export interface OwnNames {
  /** Host names without a port: a tunnel may use any port. */
  hosts(): string[];
  /** Where a proxy serves the page, if one does. */
  publicOrigin: string | undefined;
}

/** A site that the person visits can send requests here, and by DNS rebinding even read the replies. */
export function ownOriginOnly({ hosts, publicOrigin }: OwnNames): MiddlewareHandler {
  return async (exchange, next) => {
    const host = exchange.req.header('host')?.toLowerCase() ?? '';
    const origin = exchange.req.header('origin')?.toLowerCase();
    if (!hosts().includes(host.replace(/:\d+$/, ''))) {
      const hint = 'Use the link that `needs serve` printed, or name this address as serve.url in the config.';
      return refusal(exchange, 403, 'The Host header names a foreign host.', hint);
    }
    if (origin !== undefined && ![`http://${host}`, `https://${host}`, publicOrigin].includes(origin)) {
      return refusal(exchange, 403, 'The request comes from a foreign Origin.', 'Only the page itself may call.');
    }
    return next();
  };
}

export function bearerOnly(accessOf: (token: string) => Access | undefined): MiddlewareHandler<Web> {
  return async (exchange, next) => {
    const token = /^Bearer +(\S+)$/i.exec(exchange.req.header('authorization') ?? '')?.[1];
    const access = token && accessOf(token);
    if (!token || !access) {
      exchange.header('www-authenticate', 'Bearer');
      const message = token ? 'The token is not valid; it may have been rotated.' : 'A bearer token is missing.';
      return refusal(exchange, 401, message, 'Use the link or the token that `needs serve` printed.');
    }
    exchange.set('access', access);
    exchange.set('token', token);
    return next();
  };
}

export function readOnlyRefusal(exchange: Exchange): Response {
  return refusal(exchange, 403, 'This token is read-only.', "A write takes the person's token.");
}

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
