import type { NeedRow } from '../../domain/needs/view';
import type { Mark } from '../../domain/sessions/mark';
import type { Status } from '../../domain/sessions/roll-up';
import { isHealthInDoubt, isOwnAsk, type SessionRow } from '../../domain/sessions/rows';
import { lastPartOf } from '../../domain/text/words';
import { inOneLine } from '../terminal/board-table';
import type { Display } from '../terminal/colours';
import { paintState } from '../terminal/need-table';
import { MARK_SIGNS, paintMark, whereOf } from '../terminal/session-table';
import { padEnd, padStart, truncate, visible } from '../terminal/text';
import { dialogGist } from '../words/dialogs';
import { ageOf, originOf, stateOf } from '../words/needs';
import { describeQuota, explain, MARK_WORDS, waitWord } from '../words/sessions';
import type { Row } from './rows';
import type { State } from './state';

export const SPIN_MS = 125;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
/** From these widths on, a row has room for more than its state and title. */
const WITH_KIND = 58;
const WITH_PLACE = 90;
/** A board line may be 256 KiB, so only its start is drawn. */
const MOST_VALUE = 400;

export function cell(text: string, width: number): string {
  return padEnd(truncate(text, width), width);
}

export function signOf(mark: Mark, now: number): string {
  return mark === 'working' ? SPINNER.charAt(Math.floor(now / SPIN_MS) % SPINNER.length) : MARK_SIGNS[mark];
}

export function titleOf(row: Row): string {
  if (row.type === 'gone') return titleOf(row.was);
  if (row.type === 'need') return visible(row.need.title);
  if (row.type === 'dialog') return visible(dialogGist(row.dialog)) || whereOf(row.session);
  if (row.type === 'session') return `${visible(row.session.agent)} in ${whereOf(row.session)}`;
  if (row.type === 'line')
    return visible(row.line.board === 'main' ? row.line.key : `${row.line.board}/${row.line.key}`);
  if (row.type === 'reply') return visible(`Your reply to ${row.reply.host}:${row.reply.sessionId}`);
  if (row.type === 'host') return visible(row.host);
  if (row.type === 'trouble') return visible(row.title);
  return row.type === 'new-line' ? 'The board' : 'Overview';
}

function askCells(state: string, kind: string, since: string, place: string, { colours, width, now }: Display): string {
  const more = [
    ...(width >= WITH_KIND ? [cell(kind, 12), padStart(ageOf(since, now), 3)] : []),
    ...(width >= WITH_PLACE ? [cell(place, 14)] : []),
  ];
  return [state, ...more.map(colours.dim)].join(' ');
}

function needText(need: NeedRow, hasNote: boolean, display: Display): string {
  const { colours, now } = display;
  const state = paintState(cell(stateOf(need, now).replace(/ \d+\w left$/, ' left'), 8), need, colours);
  const flag = need.impact === 'high' ? colours.bold(colours.red('!')) : ' ';
  const cells = askCells(state, need.kind, need.createdAt, originOf(need), display);
  return `${cells} ${flag}${hasNote ? colours.cyan('[note] ') : ''}${visible(need.title)}`;
}

function waitText(session: SessionRow, display: Display): string {
  const { colours } = display;
  const state = colours.yellow(cell(session.wait?.type === 'turn' ? 'reply' : 'in pane', 8));
  const kind = waitWord(session) ?? '';
  const cells = askCells(state, kind, session.since, whereOf(session), display);
  const tag = session.notSorted ? colours.magenta('[Not sorted] ') : '';
  return `${cells}  ${tag}${visible(explain(session)) || whereOf(session)}`;
}

const DIALOG_STATES = { permission: 'permit', form: 'answer', plan: 'approve' };

function dialogText(row: Row & { type: 'dialog' }, display: Display): string {
  const { colours } = display;
  const { dialog, session } = row;
  const state = colours.yellow(cell(dialog.answerable ? DIALOG_STATES[dialog.type] : 'in pane', 8));
  return `${askCells(state, dialog.type, dialog.since, whereOf(session), display)}  ${titleOf(row)}`;
}

function sessionText(session: SessionRow, { colours, width, now }: Display): string {
  const { mark, since, loc, cwd } = session;
  const state = paintMark(`${padEnd(signOf(mark, now), 2)} ${cell(MARK_WORDS[mark], 11)}`, mark, colours);
  const place = width >= WITH_KIND ? cell(whereOf(session), 16) : cell(visible(loc ?? lastPartOf(cwd)), 10);
  const tag = isHealthInDoubt(session) ? colours.magenta('[health unknown] ') : '';
  const age = width >= WITH_KIND ? `${colours.dim(padStart(ageOf(since, now), 3))}  ` : '';
  return `${state} ${age}${place} ${tag}${colours.dim(visible(explain(session)))}`;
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

function noAsksText({ statusResult: { status }, search }: State, { colours }: Display): string {
  if (search.trim() !== '') return colours.dim('No ask matches.');
  if (status?.storeMissing) return colours.magenta('The store is missing.');
  return colours.dim(status?.allClear ? 'Nothing needs you.' : 'No ask that we can see.');
}

export function rowText(row: Row, state: State, display: Display): string {
  const { colours, width } = display;
  switch (row.type) {
    case 'need':
      return needText(row.need, Boolean(state.notes[row.need.id]), display);
    case 'dialog':
      return dialogText(row, display);
    case 'session':
      return isOwnAsk(row.session) ? waitText(row.session, display) : sessionText(row.session, display);
    case 'reply': {
      const { status, text } = row.reply;
      const paint = status === 'undelivered' ? colours.red : colours.dim;
      return `${paint(cell(status, 11))} ${inOneLine(text.slice(0, MOST_VALUE))}`;
    }
    case 'line': {
      const owner = row.line.whose === 'both' ? '' : colours.dim(`[${row.line.whose}] `);
      const key = colours.cyan(cell(titleOf(row), width >= WITH_KIND ? 14 : 9));
      return `${key} ${owner}${inOneLine(row.line.value.slice(0, MOST_VALUE))}`;
    }
    case 'host': {
      const facts = state.statusResult.status ? hostFacts(state.statusResult.status, row.host, display) : [];
      return `${cell(titleOf(row), width >= WITH_KIND ? 14 : 9)} ${facts.join(colours.dim(' · '))}`;
    }
    case 'trouble':
      return colours.red(`${titleOf(row)}: ${visible(row.lines[0] ?? '')}`);
    case 'gone':
      return colours.dim(`${cell('gone', 9)} ${titleOf(row)}`);
    case 'new-line':
      return colours.dim('+ add a line');
    case 'no-asks':
      return noAsksText(state, display);
  }
}
