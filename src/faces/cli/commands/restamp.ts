import { restampNeed } from '../../../app/needs/restamp';
import { describeAsker } from '../../../domain/rulings/authority';
import { visible } from '../../terminal/text';
import { type Define, example, ID_HELP } from '../define';

export const define: Define = (command, cli) => {
  example(command, 'needs restamp 3fa2')
    .argument('<id>', ID_HELP)
    .action((id: string) => {
      const view = restampNeed(cli.context(), id);
      cli.report(view, () => [visible(`${view.id} now belongs to ${describeAsker(view)} (${view.pane.loc}).`)]);
    });
};
