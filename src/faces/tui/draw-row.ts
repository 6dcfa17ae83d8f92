import type { NeedRow } from '../../domain/needs/view';
import type { Mark } from '../../domain/sessions/mark';
import type { Status } from '../../domain/sessions/roll-up';
import { isHealthInDoubt, isOwnAsk, type SessionRow } from '../../domain/sessions/rows';
import { cut, inOneLine, rowOf } from '../../domain/text/visible';
import type { Display } from '../terminal/colours';
import { paintState } from '../terminal/need-table';
import { MARK_SIGNS, paintMark, whereOf } from '../terminal/session-table';
import { cell, padEnd, padStart, visible } from '../terminal/text';
import { ageOf, stateOf } from '../words/needs';
import { describeQuota, explain, MARK_WORDS, waitWord } from '../words/sessions';
import { placeCells } from './draw-place';
import type { Row } from './rows';
import type { State } from './state';

export const SPIN_MS = 125;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
/** From these widths on, a row has room for more than its state and title. */
const WITH_PANE = 58;
const WITH_AGE = 70;
const WITH_KIND = 86;
/** A board line may be 256 KiB, so only its start is drawn. */
const MOST_VALUE = 400;

export function signOf(mark: Mark, now: number): string {
  return mark === 'working' ? SPINNER.charAt(Math.floor(now / SPIN_MS) % SPINNER.length) : MARK_SIGNS[mark];
}

export function titleOf(row: Row): string {
  if (row.type === 'gone') return titleOf(row.was);
  if (row.type === 'past') return visible(row.past.title);
  if (row.type === 'need') return visible(row.need.title);
  if (row.type === 'dialog') return rowOf(row.dialog.text) || whereOf(row.session);
  if (row.type === 'session') return `${visible(row.session.agent)} in ${whereOf(row.session)}`;
  if (row.type === 'line')
    return visible(row.line.board === 'main' ? row.line.key : `${row.line.board}/${row.line.key}`);
  if (row.type === 'reply') return visible(`Your reply to ${row.reply.host}:${row.reply.sessionId}`);
  if (row.type === 'host') return visible(row.host);
  if (row.type === 'trouble') return visible(row.title);
  return row.type === 'new-line' ? 'The board' : 'Overview';
}

function askCells(
  state: string,
  kind: string,
  since: string,
  place: string[],
  { colours, width, now }: Display,
): string {
  const more = [
    ...(width >= WITH_KIND ? [cell(kind, 12)] : []),
    ...(width >= WITH_AGE ? [padStart(ageOf(since, now), 3)] : []),
  ];
  return [state, ...place, ...more.map(colours.dim)].join(' ');
}

function needText(need: NeedRow, place: string[], hasNote: boolean, display: Display): string {
  const { colours, now } = display;
  const state = paintState(cell(stateOf(need, now).replace(/ \d+\w left$/, ' left'), 8), need, colours);
  const flag = need.impact === 'high' ? colours.bold(colours.red('!')) : ' ';
  const cells = askCells(state, need.kind, need.createdAt, place, display);
  return `${cells} ${flag}${hasNote ? colours.cyan('[note] ') : ''}${visible(need.title)}`;
}

function waitText(session: SessionRow, place: string[], display: Display): string {
  const { colours } = display;
  const state = colours.yellow(
    cell(session.snoozedUntil ? 'snoozed' : session.wait?.type === 'turn' ? 'reply' : 'in pane', 8),
  );
  const kind = waitWord(session) ?? '';
  const cells = askCells(state, kind, session.since, place, display);
  const tag = session.notSorted ? colours.magenta('[Not sorted] ') : '';
  return `${cells}  ${tag}${visible(explain(session)) || whereOf(session)}`;
}

const DIALOG_STATES = { permission: 'permit', form: 'answer', plan: 'approve' };

function dialogText(row: Row & { type: 'dialog' }, place: string[], display: Display): string {
  const { colours } = display;
  const { dialog } = row;
  const state = colours.yellow(cell((dialog.answerable && DIALOG_STATES[dialog.type]) || 'in pane', 8));
  return `${askCells(state, dialog.type, dialog.since, place, display)}  ${titleOf(row)}`;
}

function sessionText(session: SessionRow, place: string[], { colours, width, now }: Display): string {
  const { mark, since, loc } = session;
  const state = paintMark(`${padEnd(signOf(mark, now), 2)} ${cell(MARK_WORDS[mark], 11)}`, mark, colours);
  // The pane tells the sessions of one project apart.
  const pane = place.length === 0 || (loc && width >= WITH_PANE) ? [cell(visible(loc ?? session.project), 10)] : [];
  const where = [...place, ...pane].join(' ');
  const tag = isHealthInDoubt(session) ? colours.magenta('[health unknown] ') : '';
  const age = width >= WITH_AGE ? `${colours.dim(padStart(ageOf(since, now), 3))}  ` : '';
  return `${state} ${age}${where} ${tag}${colours.dim(visible(explain(session)))}`;
}

export function hostFacts({ hosts, quota }: Status, host: string, { colours, now }: Display): string[] {
  const silence = hosts
    .filter((each) => each.host === host && each.silent)
    .map(({ publishedAt, stopped }) => {
      const heard = publishedAt ? `silent for ${ageOf(publishedAt, now)}` : 'never heard from';
      return stopped ? `${heard}, stopped on purpose` : colours.magenta(heard);
    });
  const windows = quota.filter((each) => each.host === host).map((each) => visible(describeQuota(each, now)));
  return [...silence, ...windows];
}

function noAsksText({ statusResult: { status }, search, projectView }: State, { colours }: Display): string {
  if (search.trim() !== '') return colours.dim('No ask matches.');
  if (projectView?.type === 'only') return colours.dim(`No ask in ${visible(projectView.project)}.`);
  if (status?.storeMissing) return colours.magenta('The store is missing.');
  return colours.dim(
    status?.allClear ? 'Nothing needs you.' : status?.snoozed.length ? 'No ask for now.' : 'No ask that we can see.',
  );
}

export function rowText(row: Row, state: State, display: Display): string {
  const { colours, width } = display;
  const place = placeCells(row, state.panels, display);
  switch (row.type) {
    case 'need':
      return needText(row.need, place, Boolean(state.notes[row.need.id]), display);
    case 'dialog':
      return dialogText(row, place, display);
    case 'session':
      return isOwnAsk(row.session) || row.session.snoozedUntil
        ? waitText(row.session, place, display)
        : sessionText(row.session, place, display);
    case 'reply': {
      const { status, text } = row.reply;
      const paint = status === 'undelivered' ? colours.red : colours.dim;
      return `${paint(cell(status, 11))} ${inOneLine(cut(text, MOST_VALUE))}`;
    }
    case 'line': {
      const owner = row.line.whose === 'both' ? '' : colours.dim(`[${row.line.whose}] `);
      const key = colours.cyan(cell(titleOf(row), width >= WITH_AGE ? 14 : 9));
      return `${key} ${owner}${inOneLine(cut(row.line.value, MOST_VALUE))}`;
    }
    case 'host': {
      const facts = state.statusResult.status ? hostFacts(state.statusResult.status, row.host, display) : [];
      return `${cell(titleOf(row), width >= WITH_AGE ? 14 : 9)} ${facts.join(colours.dim(' · '))}`;
    }
    case 'trouble':
      return colours.red(`${titleOf(row)}: ${visible(row.lines[0] ?? '')}`);
    case 'gone':
      return colours.dim(`${cell('gone', 9)} ${titleOf(row)}`);
    case 'past':
      return titleOf(row);
    case 'new-line':
      return colours.dim('+ add a line');
    case 'no-asks':
      return noAsksText(state, display);
  }
}
