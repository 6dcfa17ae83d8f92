import { tookTheirDefault } from '../../domain/history/new-defaults';
import { CAUSES } from '../../domain/sessions/fleet';
import type { Status } from '../../domain/sessions/roll-up';
import { countOf } from '../../domain/sessions/roll-up';
import { isOwnAsk, isUnchecked, workingMarkOf } from '../../domain/sessions/rows';
import { plural } from '../../domain/text/words';
import { MARK_SIGNS } from './session-table';
import { forTmux } from './text';

/** The one-line status gives a count for these, and `needs status` their mends. */
const COUNTED = ['unreadable', 'session-errored', 'session-unknown', 'verdict-pending'];

/** The kinds of wait that sessions are stopped at. */
function kindsOfWait({ sessions }: Status): string {
  const kinds = sessions
    .filter(isOwnAsk)
    .flatMap(({ dialogs, wait }) => (wait?.type === 'turn' ? ['question'] : dialogs.map(({ type }): string => type)));
  return [...new Set(kinds)].map((kind) => plural(kinds.filter((each) => each === kind).length, kind)).join(', ');
}

/** One line for a tmux status bar. */
export function shortLine(status: Status): string {
  if (status.storeMissing) return 'needs: store missing';
  const { sessions, columns, needsYou, unreadable, filter } = status;
  const count = (marks: string[]): number => sessions.filter(({ mark }) => marks.includes(mark)).length;
  const split = columns.filter(({ count }) => count > 0).map(({ name, count }) => `${count} ${name}`);
  const spot = status.blindSpots.find(({ cause }) => filter || !COUNTED.includes(cause));
  const busy = workingMarkOf(sessions);
  const parts = [
    filter ? `${filter.project}${needsYou === 0 ? ': no asks' : ''}` : status.allClear && 'all clear',
    needsYou > 0 &&
      `${needsYou} ${needsYou === 1 ? 'needs' : 'need'} you${columns.length > 1 ? ` (${split.join(', ')})` : ''}`,
    kindsOfWait(status),
    countOf(status, 'defaulted') > 0 && tookTheirDefault(countOf(status, 'defaulted')),
    filter?.elsewhere.needsYou && `${filter.elsewhere.needsYou} in other projects`,
    status.snoozed.length > 0 && `${status.snoozed.length} snoozed`,
    count(['errored']) > 0 && `${count(['errored'])} errored`,
    sessions.some(isUnchecked) && `${sessions.filter(isUnchecked).length} unknown`,
    unreadable.length > 0 && `${unreadable.length} unreadable`,
    spot && `${CAUSES[spot.cause]}: ${spot.mend}`,
    busy && `${count(['working', 'on-its-work'])} working${busy === 'on-its-work' ? ` ${MARK_SIGNS[busy]}` : ''}`,
  ];
  return forTmux(parts.filter(Boolean).join(' · '));
}
