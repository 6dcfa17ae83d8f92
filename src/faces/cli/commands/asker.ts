// The commands with which an asker follows its need up. The person may also withdraw and comment.

import { applyNeed, revertNeed } from '../../../app/needs/apply';
import { ackNeed, restampNeed } from '../../../app/needs/asker';
import { commentOnNeed, withdrawNeed } from '../../../app/needs/rule';
import { describeAsker } from '../../../domain/caller';
import { isDiffChosen } from '../../../domain/evidence/overruled';
import { describePart } from '../../../domain/rulings/ruling';
import { commentedWords } from '../../../domain/words/needs';
import { visible } from '../../terminal/text';
import { reportOutcome, tellObstacles } from '../cli';
import { type Define, example, ID_HELP } from '../define';

export const defineApply: Define = (command, cli) => {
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

export const defineRevert: Define = (command, cli) => {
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

export const defineAck: Define = (command, cli) => {
  example(command, 'needs ack 3fa2')
    .argument('<id>', ID_HELP)
    .action((id: string) => reportOutcome(cli, ackNeed(cli.context(), id)));
};

export const defineWithdraw: Define = (command, cli) => {
  example(command, 'needs withdraw 3fa2')
    .argument('<id>', ID_HELP)
    .option('--note <text>', "the person's word for the asker")
    .action((id: string, { note }: { note?: string }) => {
      const view = withdrawNeed(cli.context(), id, { note });
      reportOutcome(cli, view);
      tellObstacles(cli, view);
    });
};

export const defineRestamp: Define = (command, cli) => {
  example(command, 'needs restamp 3fa2')
    .argument('<id>', ID_HELP)
    .action((id: string) => {
      const view = restampNeed(cli.context(), id);
      cli.report(view, () => [visible(`${view.id} now belongs to ${describeAsker(view)} (${view.pane.loc}).`)]);
    });
};

export const defineComment: Define = (command, cli) => {
  example(command, "needs comment 3fa2 'Why 500 and not 100?'")
    .argument('<id>', ID_HELP)
    .argument('<text...>', "the person's question, or the asker's reply")
    .action((id: string, words: string[]) => {
      const context = cli.context();
      const view = commentOnNeed(context, id, words.join(' '));
      cli.report(view, () => [commentedWords(view, context.caller.role)]);
      tellObstacles(cli, view);
    });
};
