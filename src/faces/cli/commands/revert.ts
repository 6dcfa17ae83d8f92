import { revertNeed } from '../../../app/needs/apply';
import { isDiffChosen } from '../../../domain/evidence/overruled';
import { visible } from '../../terminal/text';
import { type Define, example, ID_HELP } from '../define';

export const define: Define = (command, cli) => {
  example(command, 'needs revert 3fa2')
    .argument('<id>', ID_HELP)
    .action((id: string) => {
      const reverted = revertNeed(cli.context(), id);
      const lines = reverted.changed.map((path) => `Restored ${visible(path)}`);
      const nothing = `The diff of ${reverted.id} is not in the files. Nothing changed.`;
      cli.report(reverted, () => (lines.length > 0 ? lines : [nothing]));
      if (isDiffChosen(reverted)) {
        const what = reverted.ruling?.only ? 'part of the diff' : 'the diff';
        cli.say(`The ruling still chooses ${what}, so \`needs apply ${reverted.id}\` puts it back.`);
      }
    });
};
