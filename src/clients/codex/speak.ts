import { type Environment, mustRun } from '../../system/programs/run';
import { hasDaemon } from './home';

const QUEUE_TIMEOUT_MS = 15_000;

/** Slower than the daemon, but it reaches a session that runs without one too. */
export function queue(sessionId: string, text: string, env: Environment): void {
  const message = text.startsWith('-') ? [`--message=${text}`] : ['--message', text];
  const args = ['queue', '--thread', sessionId, ...message];
  mustRun('codex', args, { env, timeoutMs: QUEUE_TIMEOUT_MS }, `\`codex queue\` did not wake session ${sessionId}`);
}

export async function speak(sessionId: string, text: string, env: Environment): Promise<void> {
  const daemon = hasDaemon(env) ? (require('./daemon') as typeof import('./daemon')) : undefined;
  if (!(await daemon?.speakByDaemon(sessionId, text, env))) queue(sessionId, text, env);
}
