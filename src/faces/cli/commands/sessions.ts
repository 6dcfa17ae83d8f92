// The commands about sessions and the workspaces that they run in.
import { showSession } from '../../../app/dialogs/show';
import { type Reported, reportState } from '../../../app/hooks/report';
import { isTerminal, STDIN } from '../../../app/io/streams';
import { noteSessionShown } from '../../../app/needs/shown';
import { clearReply, replyToSession, sendAnyway } from '../../../app/replies/reply';
import { listWorkspaces, setWorkspaceState, type Workspace } from '../../../app/sessions/hosts';
import { jumpTo } from '../../../app/status/jump';
import { dismissLostEvents, dismissSession } from '../../../app/status/put-off';
import { NeedsError } from '../../../domain/errors';
import type { ReplyRow } from '../../../domain/sessions/replies';
import { visibleLines } from '../../../domain/text/visible';
import { clearedWords } from '../../../domain/words/sessions';
import { type Cli, type Define, defaultTo, example, subcommand, tellIfMissing, wholeNumber } from '../cli';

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

export const defineReply: Define = (command, cli) => {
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
      if (isOneWay && session !== undefined && text !== undefined)
        return reportSent(cli, replyToSession(cli.context(), session, text));
      throw new NeedsError(
        'usage',
        'Give a session and a text, or only --clear or --send.',
        'See `needs reply --help`.',
      );
    });
};

export const defineJump: Define = (command, cli) => {
  example(command, 'needs jump 3fa2')
    .argument('<id>', "a need's or a session's id, or any unique prefix or suffix of it")
    .action((id: string) => {
      const jump = jumpTo(cli.context(), id, isTerminal(STDIN));
      cli.report(jump, [jump.message]);
    });
};

export const defineDismiss: Define = (command, cli) => {
  example(command, 'needs dismiss 4d21ce99')
    .argument(
      '<session>',
      "the session's id, or any unique prefix or suffix of it; HOST:ID where two hosts have it; or lost-events, for those that hooks here have lost",
    )
    .action((text: string) => {
      if (text === 'lost-events') {
        dismissLostEvents(cli.context());
        return cli.report({ dismissed: true }, ['The lost events are dismissed.']);
      }
      const session = dismissSession(cli.context(), text);
      cli.report(session, [`Session ${session.id} on ${session.host} is dismissed until its next event.`]);
    });
};

function workspaceLine({ host, tmuxSession, state }: Workspace): string {
  return `${host}${tmuxSession === null ? '' : `:${tmuxSession}`} is marked ${state}.`;
}

export const defineWorkspace: Define = (group, cli) => {
  const sample = 'needs workspace mark laptop:shop stopped';
  const list = (): void => {
    const workspaces = listWorkspaces(cli.context());
    cli.report({ workspaces }, workspaces.length > 0 ? workspaces.map(workspaceLine) : ['No workspace is marked.']);
    tellIfMissing(cli);
  };
  subcommand(group, 'mark', 'Mark a workspace as stopped on purpose, or as running', sample)
    .argument('<workspace>', 'HOST, or HOST:TMUX_SESSION')
    .argument('<state>', 'stopped or running')
    .action((place: string, state: string) => {
      const workspace = setWorkspaceState(cli.context(), place, state);
      cli.report(workspace, [workspaceLine(workspace)]);
    });
  subcommand(group, 'list', 'List the marked workspaces', 'needs workspace list').action(list);
  defaultTo(example(group, sample), list);
};

export const defineReport: Define = (command, cli) => {
  example(command, "NEEDS_SESSION=nightly needs report waiting --message 'Which branch should I release?'")
    .argument('<state>', 'idle, running, waiting, finished, failed or ended')
    .option('--message <text>', 'what you wait for, or what happened')
    .option('--agent <name>', 'what kind of agent you are (default: other)')
    .option(
      '--pid <pid>',
      'the process to watch for a crash (default: the one that runs this command)',
      wholeNumber('--pid'),
    )
    .action((state: string, reported: Reported) => {
      const { id, host, agent, state: agentState, since } = reportState(cli.context(), state, reported) ?? {};
      cli.report({ id, host, agent, agentState, since });
    });
};
