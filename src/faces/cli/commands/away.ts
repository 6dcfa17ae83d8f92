import { isAway, setAway } from '../../../app/dialogs/away';
import { checkedWord } from '../../../domain/text/words';
import { awayWords } from '../../words/dialogs';
import { type Define, example } from '../define';

export const define: Define = (command, cli) => {
  example(command, 'needs away on')
    .argument('[state]', 'on or off; without it, the present state is shown')
    .action((state: string | undefined) => {
      const context = cli.context();
      const result =
        state === undefined
          ? { away: isAway(context) }
          : setAway(context, checkedWord(state, ['on', 'off'], 'The state') === 'on');
      cli.report(result, ({ away }) => [awayWords(away)]);
    });
};
