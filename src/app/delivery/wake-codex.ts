import type { Session } from '../../../schemas/session';
import { fingerprint } from '../../domain/hash';
import { standingOf } from '../../domain/rulings/standing';
import { claimOnce } from '../../system/once';
import { runProgram } from '../../system/programs';
import { logTrouble } from '../../system/trouble-log';
import { probe } from '../attention/probe';
import { isIdleCodex, ownSessions } from '../attention/sessions';
import type { Context } from '../context';
import { newsOf } from './deliver';
import { hasNews, needsOfSession } from './own-needs';

const TIMEOUT_MS = 15_000;

function wake(context: Context, session: Session): void {
  const { id } = session;
  const { env, store } = context;
  const news = needsOfSession(context, id).filter(hasNews);
  if (news.length === 0 || probe(context, [session]).get(id)?.health === 'dead') return;
  const rulings = news.map((found) => standingOf(found).inForce?.id);
  const release = claimOnce(env, 'woken', fingerprint([store.root, id, rulings]));
  if (!release) return;
  const message = news.map((found) => newsOf(found, context.now())).join('\n');
  const { status, stderr, error } = runProgram('codex', ['queue', '--thread', id, '--message', message], {
    env,
    timeoutMs: TIMEOUT_MS,
  });
  if (status === 0) return;
  release();
  logTrouble(env, 'wake', `\`codex queue\` did not wake session ${id}: ${error?.message ?? stderr.trim()}`);
}

/** Starts a turn in each idle Codex that has a ruling waiting. The hook of that turn is what marks the ruling seen. */
export function wakeIdleCodex(context: Context): void {
  for (const session of ownSessions(context).filter(isIdleCodex)) wake(context, session);
}
