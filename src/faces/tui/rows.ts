import type { Past } from '../../app/history/history';
import type { StatusResult } from '../../app/status/watch';
import type { NeedsError } from '../../domain/errors';
import { asksIn, type InboxView, noAsksWords, type Section, section, sectionsOf } from '../../domain/inbox/sections';
import { noticeSubject, pastSubject, type Subject } from '../../domain/inbox/subject';
import type { Status } from '../../domain/sessions/roll-up';
import { plural } from '../../domain/text/words';
import { headlineOf } from '../../domain/words/headline';
import { errorLines } from '../words/errors';

// The inbox's sections as the terminal lists them: every panel that can be entered has a row to select.

/** A selected row that has disappeared is kept as gone, so that keys meant for it hit no other row. */
export type Row = Subject & { isGone?: true };

/** With `past`, the history takes the place of all panels. */
export type Source = StatusResult & { past?: Past[] };

/** Holds the selection while there is no ask, so that it does not drift onto the board. */
export const NO_ASKS = 'no-asks';

export const NEW_LINE = noticeSubject('new-line', {
  title: 'The board',
  summary: '+ add a line',
  tone: 'calm',
  paragraphs: [
    'A few named lines that you and your agents both read and write at any time, such as what to do next. They stop no turn.',
  ],
});

function overview(status: Status, view: InboxView, summary = noAsksWords(status, view)): Row {
  const { search, project } = view;
  const { length: unseen } = status.undelivered;
  return noticeSubject(NO_ASKS, {
    title: 'Overview',
    summary,
    tone: status.storeMissing ? 'doubt' : 'calm',
    paragraphs: [
      project && `Only ${project} is shown. P shows every project.`,
      search.trim() ? `No ask matches “${search}”. Esc shows them all.` : headlineOf(status),
    ],
    asides: [
      status.needsYou === 0 ? 'A new ask appears here as soon as an agent files it.' : '',
      unseen > 0 ? `${plural(unseen, 'ruling')} not yet seen by the asker.` : '',
    ],
  });
}

function cannotLook(error: NeedsError): Section {
  const title = 'The store cannot be read';
  const paragraphs = [errorLines(error).join('\n')];
  const row = noticeSubject('error', { title, summary: `${title}: ${error.message}`, tone: 'danger', paragraphs });
  return section('blind-spots', 'Cannot look', [row], 'cannot-look');
}

/** Always includes a row to select. */
export function panelsOf({ status, error, past }: Source, view: InboxView): Section[] {
  if (!status) return [cannotLook(error)];
  if (past) {
    const nothing = overview(status, view, view.search ? 'Nothing matches.' : 'The history is empty.');
    return [section('history', 'History', past.length > 0 ? past.map(pastSubject) : [nothing])];
  }
  // The overview counts the rulings that are not yet seen.
  const panels = sectionsOf(status, view).filter(
    ({ type, count }) => type === 'asks' || type === 'board' || (count > 0 && type !== 'unseen'),
  );
  if (asksIn(panels).length === 0) panels[0]?.subjects.push(overview(status, view));
  const board = panels.find(({ type }) => type === 'board');
  if (board?.subjects.length === 0) board.subjects.push(NEW_LINE);
  return panels;
}

export function panelWith(panels: readonly Section[], { ref }: Row): Section | undefined {
  return panels.find(({ subjects }) => subjects.some((row) => row.ref === ref));
}

/** Whether it stands for a record, which can be found by a search and can disappear. */
export function isRecord({ need, session, reply, line }: Row): boolean {
  return Boolean(need ?? session ?? reply ?? line);
}

export function isPlaceholder({ ref, isGone }: Row): boolean {
  return ref === NO_ASKS || ref === NEW_LINE.ref || isGone === true;
}

/** Whether the row has more than the status says. It can then fill the screen, and stays so as the next one comes up. */
export function isReadWhole({ need, dialog }: Row): boolean {
  return Boolean(need ?? dialog);
}
