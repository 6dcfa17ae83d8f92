import type { Context as Exchange } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { asNeedsError, type ErrorCode } from '../../domain/errors';
import { errorJson } from '../words/errors';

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
