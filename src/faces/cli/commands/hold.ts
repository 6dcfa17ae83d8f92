import { holdNeed } from '../../../app/needs/rule';
import { HELD_TOO_LATE } from '../../words/needs';
import { type Define, example, ID_HELP } from '../define';

export const define: Define = (command, cli) => {
  example(command, 'needs hold 3fa2')
    .argument('<id>', ID_HELP)
    .option('--note <text>', 'why it is held')
    .action((id: string, { note }: { note?: string }) => {
      const { view } = holdNeed(cli.context(), id, { note });
      cli.report(view, () => [`${view.id} is held: it stays open until you rule, and takes no default.`]);
      if (view.evidenceState === 'applied') cli.say(HELD_TOO_LATE);
    });
};
