import { ruleOnNeed, ruleRecommended } from '../../../app/needs/rule';
import { NeedsError } from '../../../domain/errors';
import { overruledWarning } from '../../../domain/evidence/overruled';
import type { LeftOut } from '../../../domain/inbox/actions/marked';
import type { NeedView } from '../../../domain/needs/view';
import type { Answer } from '../../../domain/rulings/decide';
import { describeRuling } from '../../../domain/rulings/wording';
import { visibleLines } from '../../../domain/text/visible';
import { sentence } from '../../../domain/text/words';
import { warningAfterRuling } from '../../../domain/words/needs';
import { aboutNeed, type Cli, collect, type Define, EXIT, mainOf, tellObstacles } from '../cli';

function ruledLine(view: NeedView): string {
  const said = sentence(`${view.id} ("${view.title}"): ${describeRuling(view, view.ruling)}`);
  return [said, overruledWarning(view)].filter(Boolean).join(' ');
}

function leftOutLine({ id, title, reason }: LeftOut): string {
  return `${id}${title && ` ("${title}")`} was left out: ${reason}.`;
}

/** `needs rule --recommended ID...` */
function ruleMany(cli: Cli, ids: string[], answer: Answer): void {
  const { note, digest } = answer;
  const stray =
    (['only', 'done', 'change'] as const).find((flag) => answer[flag]) ?? (ids.length > 1 && digest && 'digest');
  if (stray) throw new NeedsError('usage', `--${stray} is for one need and its key.`, 'Rule on that need by itself.');
  const shown = ids.map((need) => ({ need, note, digest }));
  const result = ruleRecommended(cli.context(), shown);
  cli.report(result, [...result.ruled.map(ruledLine), ...result.leftOut.map(leftOutLine)]);
  for (const view of result.ruled) tellObstacles(cli, view);
  if (result.leftOut.length === 0) return;
  process.exitCode = EXIT.refused;
  cli.say('Read what was left out with `needs show ID`, and rule on it with `needs rule ID KEY`.');
}

export const defineRule: Define = (command, cli) => {
  aboutNeed(
    command,
    "needs rule 3fa2 y --note 'Watch the connection count.'",
    'needs rule 3fa2 y --only src/db.ts:2 --only README.md',
    'needs rule --recommended 3fa2 91c0 77be',
  )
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
      if (recommended) return ruleMany(cli, command.args, answer);
      const extra = command.args[2];
      if (extra !== undefined) {
        const hint = 'Quote a note and give it with --note. To rule several needs, add --recommended.';
        throw new NeedsError('usage', `There are too many arguments: "${extra}" follows the id and the key.`, hint);
      }
      const { view, changed } = ruleOnNeed(cli.context(), id, { ...answer, key });
      const said = sentence(`${view.id}: ${describeRuling(view, view.ruling)}`);
      cli.report(view, () => visibleLines(changed ? said : `${said} That was the ruling already.`));
      cli.say(warningAfterRuling(view));
      tellObstacles(cli, view);
    });
};

export const main = mainOf('rule', defineRule);
