import { otherSessions } from '../../domain/sessions/listing';
import type { HostRow, Status } from '../../domain/sessions/roll-up';
import { countOf } from '../../domain/sessions/roll-up';
import { isOwnAsk } from '../../domain/sessions/rows';
import { isInColumn } from '../../domain/substates/in-column';
import { rowOf } from '../../domain/text/visible';
import { plural } from '../../domain/text/words';
import { headlineOf, trustNotes } from '../words/headline';
import { ageOf } from '../words/needs';
import { describeQuota, gistOf } from '../words/sessions';
import { timeLeft } from '../words/snooze';
import { boardTable } from './board-table';
import type { Display } from './colours';
import { prose, sections } from './layout';
import { columnHeading, needTable } from './need-table';
import { sessionTable, waitLines } from './session-table';
import { truncate, visible } from './text';

const MOST_BLIND_SPOTS = 10;

export function paintedHeadline(status: Status, { colours }: Display): string {
  const paint = status.allClear ? colours.green : status.needsYou > 0 ? colours.yellow : colours.magenta;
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
  return replies.flatMap(({ id, status, host, sessionId, text }) =>
    prose(`${id} ${status}, for ${host}:${sessionId}: ${rowOf(text)}`, width),
  );
}

function snoozedLines({ snoozed }: Status, { colours, width, now }: Display): string[] {
  return snoozed.map((row) => {
    const about = row.type === 'need' ? row.title : `${row.agent} on ${row.host}: ${gistOf(row)}`;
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

function blindSpotLines({ blindSpots, storeMissing }: Status, { colours, width }: Display): string[] {
  // The headline has said so.
  if (storeMissing) return [];
  const more =
    blindSpots.length > MOST_BLIND_SPOTS
      ? [`and ${blindSpots.length - MOST_BLIND_SPOTS} more: needs status --json`]
      : [];
  const lines = blindSpots
    .slice(0, MOST_BLIND_SPOTS)
    .flatMap(({ message, mend }) => [...prose(message, width), colours.cyan(`  ${visible(mend)}`)]);
  return [...lines, ...more];
}

function trustLines(status: Status, { colours, width }: Display): string[] {
  const notes = trustNotes(status).slice(0, MOST_BLIND_SPOTS);
  return notes.flatMap(({ message, mend }) => [...prose(message, width), colours.cyan(`  ${visible(mend)}`)]);
}

/** So that a mistyped name is not taken for a quiet project. */
function otherProjectLines({ filter, needsYou }: Status, { colours, width }: Display): string[] {
  if (!filter || needsYou > 0 || filter.elsewhere.projects.length === 0) return [];
  return prose(`The other projects are ${filter.elsewhere.projects.join(', ')}.`, width).map(colours.dim);
}

export function statusLines(status: Status, display: Display): string[] {
  const { colours, now } = display;
  const titled = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [colours.bold(title), ...lines] : [];
  const others = otherSessions(status.sessions);
  const undelivered = countOf(status, 'undelivered');
  const unsent = status.undelivered.filter(({ notSent }) => notSent).length;
  return sections(
    [paintedHeadline(status, display), ...otherProjectLines(status, display)],
    ...columnLines(status, display),
    titled('Snoozed', snoozedLines(status, display)),
    countOf(status, 'defaulted') > 0 ? ['To see what the defaults chose: needs history --new-defaults'] : [],
    titled('Blind spots', blindSpotLines(status, display)),
    titled('Trust', trustLines(status, display)),
    others.length > 0 ? titled('Sessions', sessionTable(others, display)) : [],
    undelivered > 0 ? [`${plural(undelivered, 'ruling')} not yet seen by the asker: needs list --unseen`] : [],
    unsent > 0 ? [`${plural(unsent, 'ruling')} not yet sent from this host: needs sync`] : [],
    titled('Replies', replyLines(status, display)),
    titled('Quota', quotaLines(status, now)),
    titled('Silent hosts', silentHostLines(status, now)),
    titled('Board', boardTable(status.board, display)),
  );
}
