import { listWorkspaces, setWorkspaceState, type Workspace } from '../../../app/sessions/workspaces';
import { visible } from '../../terminal/text';
import { type Define, defaultTo, example } from '../define';
import { tellIfMissing } from '../tell';

function describe({ host, tmuxSession, state }: Workspace): string {
  return visible(`${host}${tmuxSession === null ? '' : `:${tmuxSession}`} is marked ${state}.`);
}

export const define: Define = (group, cli) => {
  const sample = 'needs workspace mark laptop:shop stopped';
  const list = (): void => {
    const context = cli.context();
    const workspaces = listWorkspaces(context);
    cli.report({ workspaces }, () => (workspaces.length > 0 ? workspaces.map(describe) : ['No workspace is marked.']));
    tellIfMissing(cli, context);
  };
  example(group.command('mark').description('Mark a workspace as stopped on purpose, or as running'), sample)
    .argument('<workspace>', 'HOST, or HOST:TMUX_SESSION')
    .argument('<state>', 'stopped or running')
    .action((place: string, state: string) => {
      const workspace = setWorkspaceState(cli.context(), place, state);
      cli.report(workspace, () => [describe(workspace)]);
    });
  example(group.command('list').description('List the marked workspaces'), 'needs workspace list').action(list);
  defaultTo(example(group, sample), list);
};
