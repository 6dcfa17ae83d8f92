import { chmodSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { NeedsError } from '../domain/errors';
import { writeAtomically } from './atomic-write';
import { ourFolder } from './places';
import type { Environment } from './programs';

export interface Tokens {
  token: string;
  readToken: string;
}

const SHAPE = /^[\w-]{32,}$/;

/** Outside the store, so that no sync carries them. */
export function tokensFile(env: Environment): string {
  return join(ourFolder(env, 'STATE'), 'tokens.json');
}

export function readTokens(env: Environment): Tokens {
  const file = tokensFile(env);
  try {
    const { token, readToken } = JSON.parse(readFileSync(file, 'utf8'));
    if (SHAPE.test(token) && SHAPE.test(readToken) && token !== readToken) return { token, readToken };
  } catch {}
  throw new NeedsError('fault', `The tokens in ${file} cannot be read.`, '`needs serve --rotate` makes new ones.');
}

/** Makes the tokens where there are none, or with `replace` in any case. */
export function ensureTokens(env: Environment, replace: boolean): Tokens {
  const { nanoid } = require('nanoid') as typeof import('nanoid');
  const file = tokensFile(env);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const tokens: Tokens = { token: `rw-${nanoid(40)}`, readToken: `ro-${nanoid(40)}` };
  writeAtomically(file, JSON.stringify(tokens), { mode: 0o600, onlyIfFree: !replace });
  chmodSync(file, 0o600);
  return readTokens(env);
}
