import { applyNeed } from '../../../app/needs/apply';
import { describePart } from '../../../domain/rulings/part';
import { visible } from '../../terminal/text';
import { type Define, example, ID_HELP } from '../define';

export const define: Define = (command, cli) => {
  example(command, 'needs apply 3fa2')
    .argument('<id>', ID_HELP)
    .action((id: string) => {
      const applied = applyNeed(cli.context(), id);
      const lines = applied.changed.map((path) => `Changed ${visible(path)}`);
      cli.report(applied, () => (lines.length > 0 ? lines : [`${applied.id} is applied already. Nothing changed.`]));
      const left = applied.ruling?.left;
      if (left) cli.say(visible(`The ruling leaves ${describePart(left, applied.pane.cwd)}.`));
    });
};
