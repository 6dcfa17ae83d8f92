import { withdrawNeed } from '../../../app/needs/withdraw';
import { type Define, example, ID_HELP } from '../define';
import { reportOutcome, tellObstacles } from '../tell';

export const define: Define = (command, cli) => {
  example(command, 'needs withdraw 3fa2')
    .argument('<id>', ID_HELP)
    .option('--note <text>', "the person's word for the asker")
    .action((id: string, { note }: { note?: string }) => {
      const view = withdrawNeed(cli.context(), id, { note });
      reportOutcome(cli, view);
      tellObstacles(cli, view);
    });
};
