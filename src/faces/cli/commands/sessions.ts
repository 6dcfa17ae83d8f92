import { type Reported, reportState } from '../../../app/hooks/report';
import { isTerminal, STDIN } from '../../../app/io/streams';
import { listWorkspaces, setWorkspaceState, type Workspace } from '../../../app/sessions/hosts';
import { jumpTo } from '../../../app/status/jump';
import { dismissLostEvents, dismissSession } from '../../../app/status/put-off';
import { type Define, defaultTo, example, subcommand, tellIfMissing, wholeNumber } from '../cli';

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
