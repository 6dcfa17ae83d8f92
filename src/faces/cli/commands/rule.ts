import { ruleOnNeed } from '../../../app/needs/rule';
import { NeedsError } from '../../../domain/errors';
import type { Answer } from '../../../domain/rulings/decide';
import { describeRuling } from '../../../domain/rulings/wording';
import { sentence } from '../../../domain/text/words';
import { warningAfterRuling } from '../../../domain/words/needs';
import { visible, visibleLines } from '../../terminal/text';
import { tellObstacles } from '../cli';
import { collect, type Define, example, ID_HELP } from '../define';
import { mainOf } from '../program';

export const defineRule: Define = (command, cli) => {
  example(
    command,
    "needs rule 3fa2 y --note 'Watch the connection count.'",
    'needs rule 3fa2 y --only src/db.ts:2 --only README.md',
    'needs rule --recommended 3fa2 91c0 77be',
  )
    .argument('<id>', ID_HELP)
    .argument('[key]', 'the key of the option that you choose')
    .option('--note <text>', 'a word for the agent; without a key, it is the whole answer')
    .option(
      '--only <path[:hunk]>',
      'take only this file or hunk of the diff, as `show` numbers them; repeatable',
      collect,
    )
    .option('--recommended', 'take the recommendation of each need: every argument is then an id')
    .allowExcessArguments()
    .option('--done', 'answer a credential need: the step is taken')
    .option('--change', 'replace a different ruling')
    .option(
      '--digest <digest>',
      'the digest that you read, from `show --json`; without it, the ask as this host last showed it',
    )
    .action((id: string, key: string | undefined, { recommended, ...answer }: Answer & { recommended?: true }) => {
      if (recommended) {
        const { ruleMany } = require('./rule-many') as typeof import('./rule-many');
        return ruleMany(cli, command.args, answer);
      }
      if (command.args.length > 2) {
        const hint = 'Quote a note and give it with --note. To rule several needs, add --recommended.';
        throw new NeedsError(
          'usage',
          `There are too many arguments: "${command.args[2]}" follows the id and the key.`,
          hint,
        );
      }
      const { view, changed } = ruleOnNeed(cli.context(), id, { ...answer, key });
      const said = sentence(`${view.id}: ${describeRuling(view, view.ruling)}`);
      cli.report(view, () => visibleLines(changed ? said : `${said} That was the ruling already.`));
      const warning = warningAfterRuling(view);
      if (warning) cli.say(visible(warning));
      tellObstacles(cli, view);
    });
};

export const main = mainOf('rule', defineRule);
