import { type Reported, reportState } from '../../../app/hooks/report';
import { type Define, example, wholeNumber } from '../define';

export const define: Define = (command, cli) => {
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
      cli.report({ id, host, agent, agentState, since }, () => []);
    });
};
