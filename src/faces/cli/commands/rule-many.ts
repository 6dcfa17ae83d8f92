import { ruleRecommended } from '../../../app/needs/rule';
import { NeedsError } from '../../../domain/errors';
import { overruledWarning } from '../../../domain/evidence/overruled';
import type { LeftOut } from '../../../domain/inbox/actions/needs';
import type { NeedView } from '../../../domain/needs/view';
import type { Answer } from '../../../domain/rulings/decide';
import { describeRuling } from '../../../domain/rulings/wording';
import { sentence } from '../../../domain/text/words';
import { visible } from '../../terminal/text';
import { type Cli, EXIT, tellObstacles } from '../cli';

// `needs rule --recommended`. It is loaded on demand, so that a single ruling starts sooner.

function ruledLine(view: NeedView): string {
  const said = sentence(`${view.id} ("${view.title}"): ${describeRuling(view, view.ruling)}`);
  return [said, overruledWarning(view)].filter(Boolean).join(' ');
}

function leftOutLine({ id, title, reason }: LeftOut): string {
  return `${id}${title && ` ("${title}")`} was left out: ${reason}.`;
}

/** `needs rule --recommended ID...` */
export function ruleMany(cli: Cli, ids: string[], answer: Answer): void {
  const { note, digest } = answer;
  const stray =
    (['only', 'done', 'change'] as const).find((flag) => answer[flag]) ?? (ids.length > 1 && digest && 'digest');
  if (stray) throw new NeedsError('usage', `--${stray} is for one need and its key.`, 'Rule on that need by itself.');
  const result = ruleRecommended(
    cli.context(),
    ids.map((need) => ({ need, note, digest })),
  );
  cli.report(result, ({ ruled, leftOut }) => [...ruled.map(ruledLine), ...leftOut.map(leftOutLine)].map(visible));
  for (const view of result.ruled) tellObstacles(cli, view);
  if (result.leftOut.length === 0) return;
  cli.exitCode = EXIT.refused;
  cli.say('Read what was left out with `needs show ID`, and rule on it with `needs rule ID KEY`.');
}
