import { withSuggestions } from '../../../app/allow/rules';
import { membersWith } from '../../../app/dialogs/same';
import { revealDialog, showDialog, showSession } from '../../../app/dialogs/show';
import { noteGroupsShown, noteSessionShown } from '../../../app/needs/shown';
import { markRead } from '../../../app/status/looks';
import { awaitChanges, showChanges } from '../../../app/steering/review';
import type { Member } from '../../../domain/dialogs/same';
import type { DialogView } from '../../../domain/dialogs/view';
import { NeedsError, orNothing, Refused } from '../../../domain/errors';
import type { SessionView } from '../../../domain/inbox/subject';
import { shortSessionId } from '../../../domain/sessions/rows';
import { shellWord } from '../../../domain/text/shell-words';
import { visible } from '../../../domain/text/visible';
import { MINUTE } from '../../../domain/time';
import { memberWords, shortDialogId } from '../../../domain/words/dialogs';
import { compact } from '../../../domain/words/needs';
import { reviewHeading } from '../../../domain/words/review';
import {
  activityWords,
  changesWords,
  earlierExchanges,
  notesOn,
  troubleOf,
  waysOn,
} from '../../../domain/words/sessions';
import { dialogLines, verbatim } from '../../terminal/dialog-lines';
import { type Display, paragraph, prose, sections, titled } from '../../terminal/layout';
import { reviewLines, sessionTable } from '../../terminal/session-table';
import type { Cli } from '../cli';

// `needs show` for a dialog or a session. It is loaded on demand, so that showing a need starts sooner.

function howToAnswer(dialog: DialogView): string[] {
  const { id, answerable, status, sessionId, questions = [], always = [], tooLarge } = dialog;
  if (!answerable) return status === 'open' ? [visible(`To go to its pane: needs jump ${sessionId}`)] : [];
  const allow =
    questions.length > 0
      ? questions.map(() => '--pick TEXT').join(' ')
      : `allow${always.length > 0 ? ' [--always]' : ''}`;
  const skip = questions.some(({ field }) => field?.required === false)
    ? ["--pick '' leaves an optional field out."]
    : [];
  return [`To answer: needs answer ${id} ${tooLarge ? '' : `${allow} | `}deny [--stop] [--note TEXT]`, ...skip];
}

function sessionLines(session: SessionView, display: Display): string[] {
  const { colours, width, now } = display;
  const { changes } = session;
  const trouble = troubleOf(session, now);
  const titled = (title: string, text: string): string[] =>
    text ? [colours.bold(title), ...prose(text, width, '  ')] : [];
  return sections(
    sessionTable([session], display),
    paragraph(trouble && `It ${trouble}`, display, 'red'),
    titled('Its task', session.task),
    session.dialogs.length > 0 ? titled('It said just before', session.said) : [],
    session.dialogs.length > 0 && session.message
      ? [colours.bold('It asks'), ...verbatim(session.message)]
      : titled('Its last message', session.unread?.message ?? session.message),
    titled(
      'Changed by the end of its last turn',
      changes ? `${changesWords(changes)}\nTo see it: needs show ${shortSessionId(session.id)} --diff` : '',
    ),
    titled('Its latest tool', activityWords(session, now)),
    ...notesOn(session).map(({ label, text }) => [colours.bold(label), ...verbatim(text)]),
    ...earlierExchanges(session, now).map(({ label, text }) => titled(label, text)),
    session.dialogs.flatMap(({ id, type }) =>
      id ? colours.dim(visible(`To see all of its ${type}: needs show ${id}`)) : [],
    ),
    trouble ? [colours.dim(visible(`A way on: ${waysOn(session, shellWord(shortSessionId(session.id)))}`))] : [],
  );
}

function sameLines(same: readonly Member[], display: Display): string[] {
  const lines = same.map((member) => `${shortDialogId(member.dialog.id)}  ${memberWords(member)}`);
  return titled(`The same is asked ${same.length} times`, paragraph(lines, display, undefined, '  '), display);
}

export function reportDialog(cli: Cli, text: string, reveal?: boolean): void {
  const context = cli.context();
  const dialog = reveal ? revealDialog(context, text) : withSuggestions(context, showDialog(context, text));
  const same = dialog.answerable && dialog.type === 'permission' ? membersWith(context, dialog.id) : [];
  const { id, suggestions = [] } = dialog;
  const rule = [...suggestions, '--dialog', shortDialogId(id)].map(shellWord).join(' ');
  const more = compact(
    same.length > 0 && `To answer all ${same.length}: needs answer ${id} allow|deny --same`,
    suggestions.length > 0 && visible(`To make that rule: needs allow add ${rule}`),
  );
  const members = same.map(({ dialog, session }) => ({ id: dialog.id, host: session.host, sessionId: session.id }));
  cli.report({ ...dialog, ...(same.length > 0 && { same: members }) }, (_, display) =>
    sections(
      dialogLines(dialog, display),
      sameLines(same, display),
      [...howToAnswer(dialog), ...more].map(display.colours.dim),
    ),
  );
  noteGroupsShown(context, [same]);
}

export function reportSession(cli: Cli, text: string): void {
  const session = showSession(cli.context(), text);
  cli.report(session, sessionLines);
  noteSessionShown(cli.context(), session);
  const { id, host, unread } = session;
  // It has been shown, whether or not that can be recorded.
  if (unread) orNothing(() => markRead(cli.context(), [{ id, host, since: unread.since }]));
}

const FETCHED_WITHIN = MINUTE + MINUTE / 2;

export async function reportChanges(cli: Cli, text: string): Promise<void> {
  const asked = showChanges(cli.context(), text);
  if (asked.status === 'pending') cli.say(reviewHeading(asked, Date.now()));
  const review = await awaitChanges(cli.context(), asked, FETCHED_WITHIN);
  if (review.status === 'pending')
    throw new NeedsError(
      'nothing-yet',
      `${review.host} has not sent them.`,
      '`needs status` shows whether it is in reach.',
    );
  if (review.status === 'failed') throw new Refused(reviewHeading(review, Date.now()), 'Look in its folder.');
  cli.report(review, reviewLines);
}
