import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { ASK } from './generate';

export interface Run {
  args: string[];
  input?: string;
  /** Makes the caller an agent. */
  session?: string;
}

export interface Target {
  dir: string;
  needs(run: Run): string;
  openId(): string;
}

export interface Row {
  name: string;
  /** As a multiple of `node -e 0`. */
  limit: number;
  /** As a multiple of the same command on an empty store. */
  emptyLimit?: number;
  /** Not timed. It gives the run that is. */
  prepare(target: Target): Run;
}

let asks = 0;
function add(): Run {
  const input = JSON.stringify({ ...ASK, title: `Question ${asks++}?` });
  return { args: ['add', '--from', '-'], input, session: 'bench' };
}

function listAfterEdit({ dir, openId, needs }: Target): Run {
  needs({ args: ['list'] });
  appendFileSync(join(dir, `needs/${openId()}.yaml`), '# edited\n');
  return { args: ['list'] };
}

function listAfterList({ needs }: Target): Run {
  needs({ args: ['list'] });
  return { args: ['list'] };
}

export const ROWS: Row[] = [
  { name: 'show', limit: 2.5, prepare: ({ openId }) => ({ args: ['show', openId()] }) },
  { name: 'add', limit: 2.8, emptyLimit: 1.3, prepare: add },
  { name: 'rule', limit: 2.8, emptyLimit: 1.3, prepare: ({ needs }) => ({ args: ['rule', needs(add()).trim(), 'y'] }) },
  { name: 'list', limit: 3, prepare: listAfterList },
  { name: 'list, one record changed', limit: 4.5, prepare: listAfterEdit },
];
