import { orNothing } from '../../domain/errors';
import { same } from '../../domain/hash';
import { GIT_HEARTBEAT } from '../../domain/sessions/rows';
import { mappingIn } from '../../domain/shape/values';
import { millis } from '../../domain/time';
import { LINES, POPS } from '../../store/kinds/board';
import { HOSTS } from '../../store/kinds/fleet';
import { MACHINES } from '../../store/kinds/machines';
import { SEEN } from '../../store/kinds/seen';
import { SESSIONS } from '../../store/kinds/sessions';

/** Somebody may be waiting for any record but these, which busy agents write all the time. */
export function isPressing(file: string): boolean {
  return ![SESSIONS, HOSTS, MACHINES, SEEN, LINES, POPS].some(({ folder }) => file.startsWith(`${folder}/`));
}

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
