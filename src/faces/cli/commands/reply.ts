import { showSession } from '../../../app/dialogs/show-wait';
import { noteSessionShown } from '../../../app/needs/shown';
import { clearReply, replyToSession, sendAnyway } from '../../../app/replies/reply';
import { NeedsError } from '../../../domain/errors';
import type { ReplyRow } from '../../../domain/sessions/replies';
import { visibleLines } from '../../terminal/text';
import { clearedWords } from '../../words/done';
import type { Cli } from '../cli';
import { type Define, example } from '../define';

/** A reply that is held back comes with what the session says now, as the next try will answer that. */
function reportSent(cli: Cli, reply: ReplyRow): void {
  const { id, status, sessionId, host, why, heldBack } = reply;
  const session = `session ${sessionId} on ${host}`;
  const now = heldBack && showSession(cli.context(), `${host}:${sessionId}`);
  if (now) noteSessionShown(cli.context(), now);
  const lines = now
    ? [
        `${id} is held back, and was not sent to ${session}: ${why}.`,
        ...(now.message ? ['It now says:', now.message.replace(/^/gm, '  ')] : []),
        `\`needs reply --send ${id}\` sends the reply anyway, and \`--clear\` drops it.`,
      ]
    : [`${id} is ${status} for ${session}. \`needs status\` shows it until it is delivered.`];
  cli.report(reply, () => lines.flatMap(visibleLines));
}

export const define: Define = (command, cli) => {
  example(command, "needs reply 7f3a 'Yes, and run the tests first.'", 'needs reply --clear r-5d0c41e97ab2')
    .argument('[session]', "the session's id, a unique prefix or suffix of it, or either after HOST:")
    .argument('[text]', 'what to say to it')
    .option('--clear <reply>', 'take back a reply that still waits, or clear one that is undelivered')
    .option('--send <reply>', 'send a reply that was held back, as the answer to what the session says now')
    .action((session: string | undefined, text: string | undefined, flags: { clear?: string; send?: string }) => {
      const { clear, send } = flags;
      const isOneWay = [session, clear, send].filter((given) => given !== undefined).length === 1;
      if (isOneWay && clear !== undefined)
        return cli.report(clearReply(cli.context(), clear), (reply) =>
          visibleLines(reply.status === 'cleared' ? `${reply.id} is cleared.` : `${reply.id}: ${clearedWords(reply)}`),
        );
      if (isOneWay && send !== undefined) return reportSent(cli, sendAnyway(cli.context(), send));
      if (!isOneWay || session === undefined || text === undefined)
        throw new NeedsError(
          'usage',
          'Give a session and a text, or only --clear or --send.',
          'See `needs reply --help`.',
        );
      reportSent(cli, replyToSession(cli.context(), session, text));
    });
};
