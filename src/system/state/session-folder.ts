import { appendFileSync, existsSync } from 'node:fs';
import { orNothing } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import type { Step } from '../../domain/sessions/activity';
import { WEEK } from '../../domain/time';
import { endOfFile } from '../files/end-of-file';
import type { Environment } from '../programs/run';
import { StateFolder } from './folder';

// What this machine's hooks note of each session. Nothing in it is masked, so it lies among the keys, which set-up hides
// from an agent's sandbox.

const SESSIONS = 'keys/sessions';
const STEPS = 'steps';
const MOST_STEP_BYTES = 32 * 1024;

export function sessionFolder<Entry>(env: Environment, sessionId: string): StateFolder<Entry> {
  return new StateFolder(env, `${SESSIONS}/${fingerprint(sessionId)}`);
}

/** One line is added, so hooks that run side by side need no lock. It never throws. */
export function noteStep(env: Environment, sessionId: string, step: Step): void {
  const folder = sessionFolder(env, sessionId);
  orNothing(() => {
    if (!existsSync(folder.path)) folder.make();
    appendFileSync(folder.fileOf(STEPS), `\n${JSON.stringify(step)}`, { mode: 0o600 });
  });
}

export function forgetSteps(env: Environment, sessionId: string): void {
  orNothing(() => sessionFolder(env, sessionId).remove(STEPS));
}

/** The latest, oldest first. */
export function stepsOf(env: Environment, sessionId: string): Step[] {
  const folder = sessionFolder(env, sessionId);
  const text = folder.has(STEPS) ? orNothing(() => endOfFile(folder.fileOf(STEPS), MOST_STEP_BYTES)?.toString()) : '';
  const [, ...lines] = (text ?? '').split('\n');
  return lines.flatMap((line) => orNothing<Step>(() => JSON.parse(line)) ?? []);
}

/** A session's record expires a week after its end. */
export function forgetOldSessions(env: Environment, liveIds: string[], now: number): void {
  const live = new Set(liveIds.map((id) => fingerprint(id)));
  new StateFolder(env, SESSIONS).expire(({ mtimeMs }, name) => !live.has(name) && mtimeMs < now - WEEK);
}
