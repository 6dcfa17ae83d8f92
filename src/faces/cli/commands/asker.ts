import { aboutNeed, type Define, reportOutcome } from '../cli';

// The commands with which an asker follows its need up. The person may also withdraw and comment.

import { applyNeed, revertNeed } from '../../../app/needs/apply';
import { ackNeed, restampNeed } from '../../../app/needs/asker';
import { commentOnNeed, withdrawNeed } from '../../../app/needs/rule';
import { describeAsker } from '../../../domain/caller';
import { isDiffChosen } from '../../../domain/evidence/overruled';
import { describePart } from '../../../domain/rulings/ruling';
import { commentedWords } from '../../../domain/words/needs';

export const defineApply: Define = (command, cli) => {
  aboutNeed(command, 'needs apply 3fa2').action((id: string) => {
    const applied = applyNeed(cli.context(), id);
    const lines = applied.changed.map((path) => `Changed ${path}`);
    cli.tell(applied, ...(lines.length > 0 ? lines : [`${applied.id} is applied already. Nothing changed.`]));
    const left = applied.ruling?.left;
    if (left) cli.say(`The ruling leaves ${describePart(left, applied.pane.cwd)}.`);
  });
};

export const defineRevert: Define = (command, cli) => {
  aboutNeed(command, 'needs revert 3fa2').action((id: string) => {
    const reverted = revertNeed(cli.context(), id);
    const lines = reverted.changed.map((path) => `Restored ${path}`);
    const nothing = `The diff of ${reverted.id} is not in the files. Nothing changed.`;
    cli.tell(reverted, ...(lines.length > 0 ? lines : [nothing]));
    if (isDiffChosen(reverted)) {
      const what = reverted.ruling?.only ? 'part of the diff' : 'the diff';
      cli.say(`The ruling still chooses ${what}, so \`needs apply ${reverted.id}\` puts it back.`);
    }
  });
};

export const defineAck: Define = (command, cli) => {
  aboutNeed(command, 'needs ack 3fa2').action((id: string) => reportOutcome(cli, ackNeed(cli.context(), id)));
};

export const defineWithdraw: Define = (command, cli) => {
  aboutNeed(command, 'needs withdraw 3fa2')
    .option('--note <text>', "the person's word for the asker")
    .action((id: string, { note }: { note?: string }) => {
      const view = withdrawNeed(cli.context(), id, { note });
      reportOutcome(cli, view);
      cli.sayObstacles(view);
    });
};

export const defineRestamp: Define = (command, cli) => {
  aboutNeed(command, 'needs restamp 3fa2').action((id: string) => {
    const view = restampNeed(cli.context(), id);
    cli.tell(view, `${view.id} now belongs to ${describeAsker(view)} (${view.pane.loc}).`);
  });
};

export const defineComment: Define = (command, cli) => {
  aboutNeed(command, "needs comment 3fa2 'Why 500 and not 100?'")
    .argument('<text...>', "the person's question, or the asker's reply")
    .action((id: string, words: string[]) => {
      const view = commentOnNeed(cli.context(), id, words.join(' '));
      cli.tell(view, commentedWords(view, cli.context().caller.role));
      cli.sayObstacles(view);
    });
};
