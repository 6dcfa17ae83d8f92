import { withPrefetchedListings } from '../../../app/needs/prefetch';
import { showNeed } from '../../../app/needs/show';
import type { NeedView } from '../../../domain/needs/view';
import { acceptsDone } from '../../../domain/rulings/offers';
import { sections } from '../../terminal/layout';
import { needLines } from '../../terminal/need-lines';
import { type Define, example, ID_HELP } from '../define';

function howToRule(need: NeedView): string[] {
  const answers = [...need.options.map(({ key }) => key), ...(acceptsDone(need) ? ['--done'] : [])];
  return need.status === 'open' ? [`To rule: needs rule ${need.id} ${answers.join('|')} [--note TEXT]`] : [];
}

export const define: Define = (command, cli) => {
  example(command, 'needs show 3fa2')
    .argument('<id>', ID_HELP)
    .action(async (id: string) => {
      const view = showNeed(await withPrefetchedListings(cli.context()), id);
      cli.report(view, (_, display) => sections(needLines(view, display), howToRule(view).map(display.colours.dim)));
    });
};
