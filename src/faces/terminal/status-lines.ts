import { tookTheirDefault } from '../../domain/rulings/defaults';
import { CAUSES } from '../../domain/sessions/causes';
import { type HostRow, isCalm, type Status, totalOf } from '../../domain/sessions/roll-up';
import {
  isListedAsUnread,
  isOwnAsk,
  isStuck,
  isUnchecked,
  otherSessions,
  workingMarkOf,
} from '../../domain/sessions/rows';
import { isInColumn } from '../../domain/substates/columns';
import { rowOf, visible } from '../../domain/text/visible';
import { plural } from '../../domain/text/words';
import { headlineOf, trustNotes } from '../../domain/words/headline';
import { ageOf, timeLeft } from '../../domain/words/needs';
import { describeQuota, explain, textOfReply } from '../../domain/words/sessions';
import { blindSpotLines, mendLines } from './blind-spot-lines';
import { type Display, paragraph, prose, sections, titled } from './layout';
import { columnHeading, needTable } from './need-lines';
import { MARKS, sessionTable, waitLines } from './session-table';
import { boardTable } from './table';
import { forTmux, truncate } from './text';

export function paintedHeadline(status: Status, { colours }: Display): string {
  const paint = isCalm(status) ? colours.green : status.needsYou > 0 ? colours.yellow : colours.magenta;
  return colours.bold(paint(visible(headlineOf(status))));
}

function columnLines(status: Status, display: Display): string[][] {
  const waits = status.sessions.filter(isOwnAsk);
  const [, ...needLines] = needTable(status.needs, display);
  const linesOfWaits = waitLines(waits, display);
  return status.columns.map(({ id, name, count }) => {
    const isHere = (row: { subState?: string } | undefined): boolean => isInColumn(row ?? {}, id);
    const lines = [
      ...needLines.filter((_, at) => isHere(status.needs[at])),
      ...linesOfWaits.filter((_, at) => isHere(waits[at])).flat(),
    ];
    return status.needsYou === 0 ? [] : [columnHeading(name, count, display), ...lines];
  });
}

function quotaLines({ quota }: Status, now: number): string[] {
  return [...new Set(quota.map(({ host }) => host))].map((host) => {
    const windows = quota.filter((each) => each.host === host).map((each) => describeQuota(each, now));
    return visible(`${host}: ${windows.join('; ')}`);
  });
}

function replyLines({ replies }: Status, { width }: Display): string[] {
  return replies.flatMap((reply) =>
    prose(`${reply.id} ${reply.status}, for ${reply.host}:${reply.sessionId}: ${rowOf(textOfReply(reply))}`, width),
  );
}

function snoozedLines({ snoozed }: Status, { colours, width, now }: Display): string[] {
  return snoozed.map((row) => {
    const about = row.type === 'need' ? row.title : `${row.agent} on ${row.host}: ${explain(row, now)}`;
    const back = colours.dim(`back in ${timeLeft(row.until, now)}`);
    return truncate(`${colours.cyan(visible(row.id))}  ${back}  ${visible(about)}`, width);
  });
}

function silentHostLines({ hosts }: Status, now: number): string[] {
  const since = ({ publishedAt }: HostRow): string =>
    publishedAt ? `last heard ${ageOf(publishedAt, now)} ago` : 'never heard from';
  return hosts
    .filter(({ silent }) => silent)
    .map((row) => visible(`${row.host}: ${since(row)}${row.stopped ? ', stopped on purpose' : ''}`));
}

/** Where the chosen project has no asks, so that a mistyped name is not taken for a quiet project. */
function otherProjectLines({ filter, needsYou }: Status, display: Display): string[] {
  const others = needsYou === 0 && filter?.elsewhere.projects.join(', ');
  return paragraph(others && `The other projects are ${others}.`, display, 'dim');
}

export function statusLines(status: Status, display: Display): string[] {
  const { now } = display;
  const others = [...status.sessions.filter(isStuck), ...otherSessions(status.sessions)];
  const unread = status.sessions.filter(isListedAsUnread);
  const undelivered = totalOf(status, 'undelivered');
  const unsent = status.undelivered.filter(({ notSent }) => notSent).length;
  return sections(
    [paintedHeadline(status, display), ...otherProjectLines(status, display)],
    ...columnLines(status, display),
    titled('Snoozed', snoozedLines(status, display), display),
    totalOf(status, 'defaulted') > 0 ? ['To see what the defaults chose: needs history --new-defaults'] : [],
    // The headline already says that the store is missing.
    titled('Blind spots', blindSpotLines(status.storeMissing ? [] : status.blindSpots, display), display),
    titled('Trust', mendLines(trustNotes(status), display), display),
    unread.length > 0
      ? titled('Unread', [...sessionTable(unread, display), 'To read one: needs show SESSION'], display)
      : [],
    others.length > 0 ? titled('Sessions', sessionTable(others, display), display) : [],
    undelivered > 0 ? [`${plural(undelivered, 'ruling')} not yet seen by the asker: needs list --unseen`] : [],
    unsent > 0 ? [`${plural(unsent, 'ruling')} not yet sent from this host: needs sync`] : [],
    titled('Replies', replyLines(status, display), display),
    titled('Quota', quotaLines(status, now), display),
    titled('Silent hosts', silentHostLines(status, now), display),
    titled('Board', boardTable(status.board, display), display),
  );
}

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
  const spot = status.blindSpots.find(({ cause }) => filter || !CAUSES[cause].isTallied);
  const stalled = sessions.filter((session) => session.stalled && isStuck(session)).length;
  const busy = workingMarkOf(sessions);
  const parts = [
    filter ? `${filter.project}${needsYou === 0 ? ': no asks' : ''}` : isCalm(status) && 'all clear',
    needsYou > 0 &&
      `${needsYou} ${needsYou === 1 ? 'needs' : 'need'} you${columns.length > 1 ? ` (${split.join(', ')})` : ''}`,
    kindsOfWait(status),
    totalOf(status, 'defaulted') > 0 && tookTheirDefault(totalOf(status, 'defaulted')),
    filter?.elsewhere.needsYou && `${filter.elsewhere.needsYou} in other projects`,
    status.snoozed.length > 0 && `${status.snoozed.length} snoozed`,
    count(['errored']) > 0 && `${count(['errored'])} errored`,
    stalled > 0 && `${stalled} stalled`,
    status.unread.length > 0 && `${status.unread.length} unread`,
    sessions.some(isUnchecked) && `${sessions.filter(isUnchecked).length} unknown`,
    unreadable.length > 0 && `${unreadable.length} unreadable`,
    spot && `${CAUSES[spot.cause].name}: ${spot.mend}`,
    busy && `${count(['working', 'on-its-work'])} working${busy === 'on-its-work' ? ` ${MARKS[busy].sign}` : ''}`,
  ];
  return forTmux(parts.filter(Boolean).join(' · '));
}
