import type { Session } from '../../../schemas/session';
import { fingerprint } from '../../domain/hash';
import { needStateOf } from '../../domain/rulings/state';
import { logError } from '../../system/error-log';
import { claimOnce } from '../../system/once';
import { runProgram } from '../../system/programs';
import type { Context } from '../context/context';
import { probe } from '../sessions/probe';
import { isIdleCodex, ownSessions } from '../sessions/records';
import { newsOf } from './deliver';
import { hasNews, needsOfSession } from './own-needs';

const TIMEOUT_MS = 15_000;

function wake(context: Context, session: Session): void {
  const { id } = session;
  const { env, store } = context;
  const news = needsOfSession(context, id).filter(hasNews);
  if (news.length === 0 || probe(context, [session]).get(id)?.health === 'dead') return;
  const rulings = news.map((found) => needStateOf(found).inForce?.id);
  const release = claimOnce(env, 'woken', fingerprint([store.root, id, rulings]));
  if (!release) return;
  const message = news.map((found) => newsOf(found, context.now())).join('\n');
  const { status, stderr, error } = runProgram('codex', ['queue', '--thread', id, '--message', message], {
    env,
    timeoutMs: TIMEOUT_MS,
  });
  if (status === 0) return;
  release();
  logError(env, 'wake', `\`codex queue\` did not wake session ${id}: ${error?.message ?? stderr.trim()}`);
}

/** Starts a turn in each idle Codex that has a ruling waiting. The hook of that turn is what marks the ruling seen. */
export function wakeIdleCodex(context: Context): void {
  for (const session of ownSessions(context).filter(isIdleCodex)) wake(context, session);
}
