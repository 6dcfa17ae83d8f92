import { type HoldOptions, holdNeed } from '../../../app/needs/rule';
import { overruledWarning } from '../../../domain/evidence/overruled';
import { visible } from '../../terminal/text';
import { releaseWords } from '../../words/snooze';
import { type Define, example, ID_HELP } from '../define';
import { tellObstacles } from '../tell';

export const define: Define = (command, cli) => {
  example(command, 'needs hold 3fa2', 'needs hold 3fa2 --release')
    .argument('<id>', ID_HELP)
    .option('--note <text>', 'why it is held')
    .option('--release', 'end the hold, so that its default can be taken again')
    .action((id: string, { note, release }: HoldOptions) => {
      const context = cli.context();
      const { view } = holdNeed(context, id, { note, release });
      cli.report(view, () => [
        release
          ? `${view.id}: ${releaseWords(view, context.now())}`
          : `${view.id} is held: it stays open until you rule, and takes no default.`,
      ]);
      const warning = overruledWarning(view);
      if (warning) cli.say(visible(warning));
      tellObstacles(cli, view);
    });
};
