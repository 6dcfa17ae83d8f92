import { awayOf, setAway } from '../../../app/dialogs/away';
import { describeUnverified } from '../../../domain/proof';
import { checkedWord } from '../../../domain/text/words';
import { awayWords } from '../../words/dialogs';
import { type Define, example } from '../define';

export const define: Define = (command, cli) => {
  example(command, 'needs away on')
    .argument('[state]', 'on or off; without it, the present state is shown')
    .action((state: string | undefined) => {
      const context = cli.context();
      const result: ReturnType<typeof awayOf> =
        state === undefined
          ? awayOf(context)
          : setAway(context, checkedWord(state, ['on', 'off'], 'The state') === 'on');
      cli.report(result, ({ away, unverified }) => [
        awayWords(away),
        ...(unverified ? [describeUnverified(unverified)] : []),
      ]);
    });
};
