import type { Context as Exchange, MiddlewareHandler } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { Access } from '../../app/access';
import { asNeedsError, type ErrorCode, NeedsError, Refused } from '../../domain/errors';
import { errorJson } from '../errors';

export interface Web {
  Variables: { access: Access; token: string; body: string };
}

const STATUS: Record<ErrorCode, ContentfulStatusCode> = {
  fault: 500,
  usage: 400,
  refused: 409,
  'not-found': 404,
  ambiguous: 400,
  'nothing-yet': 409,
};

/** The one place where a failure becomes an HTTP status. Every reply says why. */
export function failure(exchange: Exchange, thrown: unknown, status?: ContentfulStatusCode): Response {
  const error = asNeedsError(thrown);
  return exchange.json(errorJson(error), status ?? STATUS[error.code]);
}

const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'connect', 'img'].map((kind) => `${kind}-src 'self'`),
  ...['base-uri', 'form-action', 'frame-ancestors'].map((directive) => `${directive} 'none'`),
].join('; ');

export const strictHeaders: MiddlewareHandler = async (exchange, next) => {
  await next();
  exchange.header('content-security-policy', POLICY);
  exchange.header('x-content-type-options', 'nosniff');
  exchange.header('referrer-policy', 'no-referrer');
  exchange.header('cache-control', 'no-store');
};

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
      return failure(exchange, new Refused('The Host header names a foreign host.', hint), 403);
    }
    if (origin !== undefined && ![`http://${host}`, `https://${host}`, publicOrigin].includes(origin)) {
      return failure(
        exchange,
        new Refused('The request comes from a foreign Origin.', 'Only the page itself may call.'),
        403,
      );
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
      return failure(exchange, new Refused(message, 'Use the link or the token that `needs serve` printed.'), 401);
    }
    exchange.set('access', access);
    exchange.set('token', token);
    return next();
  };
}

export function readOnlyRefusal(exchange: Exchange): Response {
  return failure(exchange, new Refused('This token is read-only.', "A write takes the person's token."), 403);
}

/** How far past the limit a body is read and thrown away: a client that is cut off while it sends never hears why. */
const PATIENCE = 8;

export function boundedBody(mebibytes: number): MiddlewareHandler<Web> {
  const most = mebibytes * 1024 * 1024;
  const error = new NeedsError('usage', `The body is over the limit of ${mebibytes} MiB.`, 'Send less.');
  return async (exchange, next) => {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of exchange.req.raw.body ?? []) {
      size += chunk.length;
      if (size <= most) chunks.push(chunk);
      else if (size > PATIENCE * most) break;
    }
    if (size > most) return failure(exchange, error, 413);
    exchange.set('body', new TextDecoder().decode(Buffer.concat(chunks)));
    return next();
  };
}

/** Of a request that has passed `boundedBody`. */
export function jsonBody(exchange: Exchange<Web>): unknown {
  const text = exchange.get('body');
  try {
    return text.trim() === '' ? {} : JSON.parse(text);
  } catch {
    throw new NeedsError('usage', 'The body is not valid JSON.', 'Send one JSON object.');
  }
}
