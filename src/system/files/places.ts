import { isAbsolute, join, resolve } from 'node:path';
import type { Environment } from '../programs/run';

/** cron and `env -i` may leave out `HOME`. */
export function homeOf(env: Environment): string {
  return env.HOME || (require('node:os') as typeof import('node:os')).homedir();
}

const XDG_DEFAULTS = { DATA: '.local/share', CONFIG: '.config', CACHE: '.cache', STATE: '.local/state' } as const;

/** Our folder under one of the XDG base directories. Their standard says to ignore a relative one. */
export function ourFolder(env: Environment, base: keyof typeof XDG_DEFAULTS): string {
  const named = env[`XDG_${base}_HOME`];
  return join(named && isAbsolute(named) ? named : join(homeOf(env), XDG_DEFAULTS[base]), 'needs');
}

/** An absolute path from one that a person wrote, where `~` is their home. */
export function expandPath(path: string, from: string, env: Environment): string {
  return path === '~' || path.startsWith('~/') ? join(homeOf(env), path.slice(1)) : resolve(from, path);
}

export function shortHostName(): string {
  const name = (require('node:os') as typeof import('node:os')).hostname();
  return name.split('.')[0] || 'localhost';
}
