import { ackNeed } from '../../../app/needs/ack';
import { type Define, example, ID_HELP } from '../define';
import { reportOutcome } from '../tell';

export const define: Define = (command, cli) => {
  example(command, 'needs ack 3fa2')
    .argument('<id>', ID_HELP)
    .action((id: string) => reportOutcome(cli, ackNeed(cli.context(), id)));
};
