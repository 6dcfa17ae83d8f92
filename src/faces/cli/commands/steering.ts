// The commands by which the person steers sessions.
import { showSession } from '../../../app/dialogs/show';
import { noteSessionShown } from '../../../app/needs/shown';
import { markRead } from '../../../app/status/looks';
import {
  awaitOrders,
  handOut,
  replyToMany,
  resumeSession,
  stopSession,
  tellEach,
  workFor,
} from '../../../app/steering/orders';
import { clearReply, replyToSession, sendAnyway } from '../../../app/steering/reply';
import { assertPerson } from '../../../domain/caller';
import { NeedsError } from '../../../domain/errors';
import type { ReplyRow } from '../../../domain/sessions/replies';
import { shortSessionId } from '../../../domain/sessions/rows';
import { shellWord } from '../../../domain/text/shell-words';
import { visible, visibleLines } from '../../../domain/text/visible';
import { plural } from '../../../domain/text/words';
import { clearedWords, isTold, type Told, toldWords } from '../../../domain/words/sessions';
import { verbatim } from '../../terminal/dialog-lines';
import { type Cli, type Define, EXIT, example, timeoutOf } from '../cli';

/** For a reply that was kept back, also prints what the session says now, as sending it anyway will answer that. */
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

/** A line for each session. It exits with 3 where any was refused or kept back. */
function reportTold(cli: Cli, told: Told[]): void {
  const mend = ({ reply }: Told): string =>
    reply?.heldBack ? ` \`needs reply --send ${reply.id}\` sends it anyway.` : '';
  cli.report(
    { told },
    told.map((each) => `${shortSessionId(each.id)}  ${toldWords(each)}${mend(each)}`),
  );
  if (!told.every(isTold)) process.exitCode = EXIT.refused;
}

interface ReplyFlags {
  clear?: string;
  send?: string;
  all?: boolean;
  project?: string;
  now?: boolean;
  atReset?: boolean;
  next?: boolean;
  entry?: string;
}

/** Only shows: an agent may have written the entry, so it goes as the person's word once they name it. */
function reportWork(cli: Cli, named: string): void {
  const { entries } = workFor(cli.context(), named);
  const lines = entries.flatMap(({ board, key, text, digest }) => [
    visible(`Next in ${board}/${key}:`),
    ...verbatim(text),
    visible(`To send it: needs reply ${shellWord(named)} --entry ${digest}`),
  ]);
  cli.report({ entries }, () =>
    lines.length > 0 ? lines : ['No queue has an entry for it. `needs board push` adds one.'],
  );
}

function reply(cli: Cli, words: string[], flags: ReplyFlags): void {
  const { clear, send, all, project, now, atReset, next, entry } = flags;
  const given = Object.entries({ clear, send, all, project, now, atReset, next, entry }).filter(
    ([, value]) => value !== undefined,
  );
  const [first = '', second = ''] = words;
  const isOnly = (count: number, ...names: (keyof ReplyFlags)[]): boolean =>
    words.length === count && given.every(([name]) => names.some((each) => each === name));
  const cleared = (row: ReplyRow): string[] =>
    visibleLines(row.status === 'cleared' ? `${row.id} is cleared.` : `${row.id}: ${clearedWords(row)}`);
  if (clear !== undefined && isOnly(0, 'clear')) cli.report(clearReply(cli.context(), clear), cleared);
  else if (send !== undefined && isOnly(0, 'send')) reportSent(cli, sendAnyway(cli.context(), send));
  else if (all && isOnly(1, 'all', 'project', 'now'))
    reportTold(cli, replyToMany(cli.context(), first, { project, now }).told);
  else if (next && isOnly(1, 'next')) reportWork(cli, first);
  else if (entry !== undefined && isOnly(1, 'entry')) reportSent(cli, handOut(cli.context(), first, entry));
  else if (isOnly(2, 'now') || isOnly(2, 'atReset'))
    reportSent(cli, replyToSession(cli.context(), first, second, { now, atReset }));
  else
    throw new NeedsError(
      'usage',
      'Give a session and a text, --all and a text, or only --clear or --send.',
      'See `needs reply --help`.',
    );
}

const SESSION = "the session's id, a unique prefix or suffix of it, or either after HOST:";

export const defineReply: Define = (command, cli) => {
  example(
    command,
    "needs reply 7f3a 'Yes, and run the tests first.'",
    "needs reply --all --project shop --now 'Rebase on main before you push.'",
    'needs reply --clear r-5d0c41e97ab2',
  )
    .argument('[session]', SESSION)
    .argument('[text]', 'what to say to it')
    .option('--now', 'reach a running turn by its next tool result, in place of waiting for its end')
    .option('--all', 'say it to every live session; give only the text')
    .option('--project <name>', "with --all: only this project's sessions")
    .option('--at-reset', "say it once the session's rate limit has reset")
    .option('--next', 'show the next entry of each queue on the board, to give to this session')
    .option('--entry <digest>', 'send the entry that --next has shown')
    .option('--clear <reply>', 'take back a reply that still waits, or clear one that is undelivered')
    .option('--send <reply>', 'send a reply that was held back, as the answer to what the session says now')
    .action((_session, _text, flags: ReplyFlags) => reply(cli, command.args, flags));
};

const TAKES_EFFECT_WITHIN = '10s';
const TIMEOUT = [
  '--timeout <duration>',
  'how long to wait for it to take effect; it stays queued after that',
  TAKES_EFFECT_WITHIN,
] as const;

export const defineStop: Define = (command, cli) => {
  example(command, "needs stop 7f3a 91c0 --note 'That test is broken on main. Leave it.'")
    .argument('<sessions...>', SESSION)
    .option('--note <text>', 'a word that the agent is told in its next turn')
    .option(...TIMEOUT)
    .action(async (sessions: string[], { note, timeout }: { note?: string; timeout: string }) => {
      const [context, timeoutMs] = [cli.context(), timeoutOf(timeout)];
      assertPerson(context.caller, 'stop a session');
      const { told } = tellEach(context, [...new Set(sessions)], String, (named) =>
        stopSession(context, named, { note }),
      );
      reportTold(cli, await awaitOrders(context, told, timeoutMs));
    });
};

export const defineResume: Define = (command, cli) => {
  example(command, 'needs resume 7f3a')
    .argument('<session>', SESSION)
    .option(...TIMEOUT)
    .action(async (named: string, { timeout }: { timeout: string }) => {
      const [context, timeoutMs] = [cli.context(), timeoutOf(timeout)];
      const reply = resumeSession(context, named);
      reportTold(cli, await awaitOrders(context, tellEach(context, [named], String, () => reply).told, timeoutMs));
    });
};

export const defineRead: Define = (command, cli) => {
  example(command, 'needs read --all')
    .argument('[sessions...]', SESSION)
    .option('--all', 'every finished turn that is unread')
    .action((named: string[], { all = false }: { all?: boolean }) => {
      if (all === named.length > 0)
        throw new NeedsError('usage', 'Give sessions, or --all.', '`needs status` lists what is unread.');
      const marked = markRead(cli.context(), all ? undefined : named.map((id) => ({ id })));
      cli.report(marked, [`Marked ${plural(marked.read.length, 'turn')} as read.`]);
    });
};
