import { withPrefetchedListings } from '../../../app/needs/prefetch';
import { ruleOnNeed } from '../../../app/needs/rule';
import { overruledWarning } from '../../../domain/evidence/overruled';
import type { Answer } from '../../../domain/rulings/decide';
import { describeRuling } from '../../../domain/rulings/wording';
import { sentence } from '../../../domain/text/words';
import { visible, visibleLines } from '../../terminal/text';
import { choseStaleDiff, EVIDENCE_WORDS } from '../../words/needs';
import { type Define, example, ID_HELP } from '../define';

export const define: Define = (command, cli) => {
  example(command, "needs rule 3fa2 y --note 'Watch the connection count.'")
    .argument('<id>', ID_HELP)
    .argument('[key]', 'the key of the option that you choose')
    .option('--note <text>', 'a word for the agent; without a key, it is the whole answer')
    .option('--done', 'answer a credential need: the step is taken')
    .option('--change', 'replace a different ruling')
    .option('--digest <digest>', 'refuse unless the ask still has this digest, from `show --json`')
    .action(async (id: string, key: string | undefined, answer: Answer) => {
      const { view, changed } = ruleOnNeed(await withPrefetchedListings(cli.context()), id, { ...answer, key });
      const said = sentence(`${view.id}: ${describeRuling(view, view.ruling)}`);
      cli.report(view, () => visibleLines(changed ? said : `${said} That was the ruling already.`));
      const warning = choseStaleDiff(view) ? EVIDENCE_WORDS.stale : overruledWarning(view);
      if (warning) cli.say(visible(warning));
    });
};
