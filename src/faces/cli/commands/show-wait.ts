import type { Context } from '../../../app/context/context';
import { revealDialog } from '../../../app/dialogs/show';
import { showDialogOrSession } from '../../../app/dialogs/show-wait';
import { noteSessionShown } from '../../../app/needs/shown';
import type { DialogView } from '../../../domain/dialogs/view';
import type { SessionView } from '../../../domain/inbox/subject';
import { dialogLines, verbatim } from '../../terminal/dialog-lines';
import { type Display, prose, sections } from '../../terminal/layout';
import { sessionTable } from '../../terminal/session-table';
import { visible } from '../../terminal/text';
import type { Cli } from '../cli';

// `needs show` for a dialog or a session. It is loaded on demand, so that showing a need starts sooner.

function howToAnswer(dialog: DialogView): string[] {
  const { id, type, answerable, status, sessionId, questions = [], always = [], tooLarge } = dialog;
  if (!answerable) return status === 'open' ? [visible(`To go to its pane: needs jump ${sessionId}`)] : [];
  const allow =
    type === 'form' ? questions.map(() => '--pick TEXT').join(' ') : `allow${always.length > 0 ? ' [--always]' : ''}`;
  return [`To answer: needs answer ${id} ${tooLarge ? '' : `${allow} | `}deny [--note TEXT]`];
}

function sessionLines(session: SessionView, display: Display): string[] {
  const { colours, width } = display;
  const titled = (title: string, text: string): string[] =>
    text ? [colours.bold(title), ...prose(text, width, '  ')] : [];
  return sections(
    sessionTable([session], display),
    titled('Your last request', session.request),
    session.dialogs.length > 0 && session.message
      ? [colours.bold('It asks'), ...verbatim(session.message)]
      : titled('Its last message', session.message),
    session.dialogs.flatMap(({ id, type }) =>
      id ? colours.dim(visible(`To see all of its ${type}: needs show ${id}`)) : [],
    ),
  );
}

function drawDialog(dialog: DialogView, display: Display): string[] {
  return sections(dialogLines(dialog, display), howToAnswer(dialog).map(display.colours.dim));
}

export function reportRevealed(cli: Cli, context: Context, text: string): void {
  cli.report(revealDialog(context, text), drawDialog);
}

/** `needs show` for what is no need. It gives false where `text` names no dialog and no session either. */
export function reportDialogOrSession(cli: Cli, context: Context, text: string): boolean {
  const shown = showDialogOrSession(context, text);
  if (shown && 'session' in shown) cli.report(shown.session, sessionLines);
  else if (shown) cli.report(shown.dialog, drawDialog);
  if (shown && 'session' in shown) noteSessionShown(context, shown.session);
  return shown !== undefined;
}
