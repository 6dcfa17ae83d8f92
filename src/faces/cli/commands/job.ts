import { runJob } from '../../../app/upkeep/run-job';
import type { Define } from '../define';

export const define: Define = (command, cli) => {
  command.action(() => runJob(cli.context({ quiet: true }), JSON.parse(cli.inputs().text('-'))));
};
