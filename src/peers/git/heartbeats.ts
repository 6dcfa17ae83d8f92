import { orNothing } from '../../domain/errors';
import { same } from '../../domain/hash';
import { GIT_HEARTBEAT } from '../../domain/sessions/rows';
import { mappingIn } from '../../domain/shape/values';
import { millis } from '../../domain/time';
import { HOSTS } from '../../store/kinds/fleet';
import { SESSIONS } from '../../store/kinds/sessions';

/** What moves every minute, or with every status line, while nothing happens that the person must know. */
const RESTLESS: Record<string, string[]> = {
  [HOSTS.folder]: ['publishedAt'],
  [SESSIONS.folder]: ['contextUsedPercent', 'cost', 'quota'],
};

export function mayBeHeartbeat(file: string): boolean {
  return Object.hasOwn(RESTLESS, file.split('/')[0] ?? '');
}

/** The change to this file can wait for the next commit: it is only a heartbeat, and the pushed one is recent. */
export function canWait(file: string, pushedText: string, presentText: string, now: number): boolean {
  const [pushed, present] = [pushedText, presentText].map((text) => mappingIn(orNothing(() => JSON.parse(text))));
  const ignored = [...(RESTLESS[file.split('/')[0] ?? ''] ?? []), 'stamp', 'revision'];
  const rest = (record = {}): object => Object.entries(record).filter(([key]) => !ignored.includes(key));
  const age = now - millis(String(mappingIn(pushed?.stamp).at));
  return same(rest(pushed), rest(present)) && Math.abs(age) < GIT_HEARTBEAT.every;
}
