import { clearReply, replyToSession } from '../../../app/replies/reply';
import { NeedsError } from '../../../domain/errors';
import { visibleLines } from '../../terminal/text';
import { type Define, example } from '../define';

export const define: Define = (command, cli) => {
  example(command, "needs reply 7f3a 'Yes, and run the tests first.'", 'needs reply --clear r-5d0c41e97ab2')
    .argument('[session]', "the session's id, a unique prefix or suffix of it, or either after HOST:")
    .argument('[text]', 'what to say to it')
    .option('--clear <reply>', 'take back a reply that still waits, or clear one that is undelivered')
    .action((session: string | undefined, text: string | undefined, { clear }: { clear?: string }) => {
      if (clear !== undefined && session === undefined)
        return cli.report(clearReply(cli.context(), clear), ({ id }) => [`${id} is cleared.`]);
      if (clear !== undefined || session === undefined || text === undefined)
        throw new NeedsError('usage', 'Give a session and a text, or only --clear.', 'See `needs reply --help`.');
      cli.report(replyToSession(cli.context(), session, text), ({ id, status, sessionId, host }) =>
        visibleLines(
          `${id} is ${status} for session ${sessionId} on ${host}. \`needs status\` shows it until it is delivered.`,
        ),
      );
    });
};
