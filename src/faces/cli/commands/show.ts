import { openAttachments } from '../../../app/needs/pictures';
import { showNeed } from '../../../app/needs/show';
import { noteShown } from '../../../app/needs/shown';
import { divided } from '../../../domain/evidence/stored';
import type { NeedView } from '../../../domain/needs/view';
import { firstFound } from '../../../domain/resolve';
import { acceptsDone } from '../../../domain/rulings/offers';
import { sections } from '../../terminal/layout';
import { needLines } from '../../terminal/need-lines';
import { type Cli, type Define, example, mainOf } from '../cli';

function howToRule(need: NeedView): string[] {
  const answers = [...need.options.map(({ key }) => key), ...(acceptsDone(need) ? ['--done'] : [])];
  if (need.status !== 'open') return [];
  const files = divided(need.evidence.files);
  const hasParts = files.length > 1 || files.some(({ count }) => count > 1);
  return [
    `To rule: needs rule ${need.id} ${answers.join('|')} [--note TEXT]`,
    `To ask back, or reply: needs comment ${need.id} TEXT`,
    ...(hasParts ? [`To take part: needs rule ${need.id} ${need.applyOn} --only PATH[:HUNK]`] : []),
  ];
}

function reportNeed(cli: Cli, id: string, open?: boolean): void {
  const need = showNeed(cli.context(), id);
  cli.report(need, (_, display) => sections(needLines(need, display), howToRule(need).map(display.colours.dim)));
  noteShown(cli.context(), [need]);
  if (open) cli.say(...openAttachments(cli.context(), need));
}

function waits(): typeof import('./show-wait') {
  return require('./show-wait');
}

export const defineShow: Define = (command, cli) => {
  example(command, 'needs show 3fa2')
    .argument('<id>', 'the id of a need, a dialog or a session, or a unique prefix or suffix of it')
    .option('--open', "open a need's pictures and links on this desktop")
    .option('--reveal', "show an open dialog's exact text, with no mask; only for the person, on its own host")
    .option('--diff', "show what has changed in a session's checkout since its task began")
    .action((id: string, { open, reveal, diff }: { open?: boolean; reveal?: boolean; diff?: boolean }) => {
      if (diff) return waits().reportChanges(cli, id);
      const asDialog = (): void => waits().reportDialog(cli, id, reveal);
      return reveal
        ? asDialog()
        : firstFound([() => reportNeed(cli, id, open), asDialog, () => waits().reportSession(cli, id)]);
    });
};

export const main = mainOf('show', defineShow);
