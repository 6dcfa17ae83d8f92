import { statSync } from 'node:fs';
import { join } from 'node:path';
import { orNothing } from '../../domain/errors';
import { HOUR, MINUTE, SECOND } from '../../domain/time';
import { CachedLines } from '../files/cache-file';
import { ourFolder } from '../files/places';
import { type Environment, runProgram } from '../programs/run';

const LOADED = ['bin/needs.js', 'dist/launch.js', 'dist/hook.js', 'dist/hook-later.js'];

/** Whether a hook gets through the launcher, Node and our code. The answer is kept for a while, if none of them changes. */
export function passesTrial(launcher: string, node: string, script: string, env: Environment): boolean {
  const paths = [launcher, node, ...LOADED.map((name) => join(script, '../..', name))];
  const state = paths.map((path) => `${path} ${orNothing(() => statSync(path).ctimeMs)}`).join();
  const file = `${ourFolder(env, 'CACHE')}/hook-trial`;
  const last = CachedLines.read(file)?.line<{ state: string; at: number; passes: boolean }>(0);
  if (last?.state === state && Math.abs(Date.now() - last.at) < (last.passes ? HOUR : MINUTE)) return last.passes;
  const { status, stdout } = runProgram(launcher, ['hook', '--check'], { env, timeoutMs: 10 * SECOND });
  const passes = status === 0 && stdout === 'ok\n';
  CachedLines.write(file, { state, at: Date.now(), passes });
  return passes;
}
