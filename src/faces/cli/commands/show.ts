import { openAttachments } from '../../../app/needs/pictures';
import { showNeed } from '../../../app/needs/show';
import { noteShown } from '../../../app/needs/shown';
import { divided } from '../../../domain/evidence/pieces';
import type { NeedView } from '../../../domain/needs/view';
import { firstFound } from '../../../domain/resolve';
import { acceptsDone } from '../../../domain/rulings/offers';
import { sections } from '../../terminal/layout';
import { needLines } from '../../terminal/need-lines';
import { type Define, example } from '../define';
import { mainOf } from '../program';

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

function waits(): typeof import('./show-wait') {
  return require('./show-wait');
}

export const defineShow: Define = (command, cli) => {
  example(command, 'needs show 3fa2')
    .argument('<id>', 'the id of a need, a dialog or a session, or a unique prefix or suffix of it')
    .option('--open', "open a need's pictures and links on this desktop")
    .option('--reveal', "show an open dialog's exact text, with no mask; only for the person, on its own host")
    .action((id: string, flags: { open?: boolean; reveal?: boolean }) => {
      const context = cli.context();
      if (flags.reveal) return waits().reportRevealed(cli, context, id);
      const reportNeed = (): void => {
        const need = showNeed(context, id);
        cli.report(need, (view, display) =>
          sections(needLines(view, display), howToRule(view).map(display.colours.dim)),
        );
        noteShown(context, [need]);
        if (flags.open) cli.say(...openAttachments(context, need));
      };
      firstFound([
        reportNeed,
        () => waits().reportDialog(cli, context, id),
        () => waits().reportSession(cli, context, id),
      ]);
    });
};

export const main = mainOf('show', defineShow);
