/** Loaded on first use: it costs several milliseconds, and most commands start no program. */
export function childProcess(): typeof import('node:child_process') {
  return require('node:child_process');
}
