import { commentOnNeed } from '../../../app/needs/comment';
import { commentedWords } from '../../words/needs';
import { type Define, example, ID_HELP } from '../define';
import { tellObstacles } from '../tell';

export const define: Define = (command, cli) => {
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
