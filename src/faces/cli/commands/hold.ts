import { holdNeed } from '../../../app/needs/rule';
import { overruledWarning } from '../../../domain/evidence/overruled';
import { visible } from '../../terminal/text';
import { type Define, example, ID_HELP } from '../define';

export const define: Define = (command, cli) => {
  example(command, 'needs hold 3fa2')
    .argument('<id>', ID_HELP)
    .option('--note <text>', 'why it is held')
    .action((id: string, { note }: { note?: string }) => {
      const { view } = holdNeed(cli.context(), id, { note });
      cli.report(view, () => [`${view.id} is held: it stays open until you rule, and takes no default.`]);
      const warning = overruledWarning(view);
      if (warning) cli.say(visible(warning));
    });
};
