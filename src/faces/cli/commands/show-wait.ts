import { revealDialog, showDialog, showSession } from '../../../app/dialogs/show';
import { noteSessionShown } from '../../../app/needs/shown';
import type { DialogView } from '../../../domain/dialogs/view';
import type { SessionView } from '../../../domain/inbox/subject';
import { visible } from '../../../domain/text/visible';
import { notesOn } from '../../../domain/words/sessions';
import { dialogLines, verbatim } from '../../terminal/dialog-lines';
import { type Display, prose, sections } from '../../terminal/layout';
import { sessionTable } from '../../terminal/session-table';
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
  return [`To answer: needs answer ${id} ${tooLarge ? '' : `${allow} | `}deny [--note TEXT]`, ...skip];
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
    ...notesOn(session).map(({ label, text }) => [colours.bold(label), ...verbatim(text)]),
    session.dialogs.flatMap(({ id, type }) =>
      id ? colours.dim(visible(`To see all of its ${type}: needs show ${id}`)) : [],
    ),
  );
}

export function reportDialog(cli: Cli, text: string, reveal?: boolean): void {
  cli.report((reveal ? revealDialog : showDialog)(cli.context(), text), (dialog, display) =>
    sections(dialogLines(dialog, display), howToAnswer(dialog).map(display.colours.dim)),
  );
}

export function reportSession(cli: Cli, text: string): void {
  const session = showSession(cli.context(), text);
  cli.report(session, sessionLines);
  noteSessionShown(cli.context(), session);
}
