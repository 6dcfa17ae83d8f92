import { chmodSync, linkSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errnoOf, NeedsError } from '../domain/errors';
import { ourFolder } from './places';
import type { Environment } from './programs';

export interface Tokens {
  token: string;
  readToken: string;
}

const SHAPE = /^[\w-]{32,}$/;

/** Outside the store, so that no sync carries them. */
function tokensFile(env: Environment): string {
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
  const temporary = `${file}.${process.pid}.tmp`;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(temporary, JSON.stringify({ token: `rw-${nanoid(40)}`, readToken: `ro-${nanoid(40)}` }), {
      mode: 0o600,
    });
    (replace ? renameSync : linkSync)(temporary, file);
  } catch (error) {
    if (errnoOf(error) !== 'EEXIST') throw error;
  } finally {
    rmSync(temporary, { force: true });
  }
  chmodSync(file, 0o600);
  return readTokens(env);
}
