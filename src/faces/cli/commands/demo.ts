import { type Demo, runDemo } from '../../../app/demo/demo';
import { describeOutcome } from '../../../domain/rulings/wording';
import { shellWord } from '../../../domain/text/shell-words';
import { shortDialogId } from '../../../domain/words/dialogs';
import { dialogLines, stateLines } from '../../terminal/dialog-lines';
import { type Display, prose, sections } from '../../terminal/layout';
import { needLines, needTable } from '../../terminal/need-lines';
import { visible } from '../../terminal/text';
import { errorLines } from '../../words/errors';
import { type Define, example } from '../cli';

function draw(demo: Demo, outer: Display): string[] {
  const { colours } = outer;
  const display = { ...outer, width: outer.width - 3 };
  let number = 0;
  const step = (title: string, command: string, lines: string[]): string[] => [
    colours.bold(`${++number}. ${title}`),
    ...[colours.dim(`$ needs ${command}`), ...lines].map((line) => line && `   ${line}`),
  ];
  const say = (text: string): string[] => prose(text, display.width);
  const id = demo.asked.id.slice(-4);
  const { shown, answered } = demo.dialog;
  const dialogId = shortDialogId(shown.id);
  return sections(
    step("An agent stops at its client's permission dialog.", `show ${dialogId}`, dialogLines(shown, display)),
    step(
      'The person allows it, with no key typed into its pane.',
      `answer ${dialogId} allow`,
      stateLines(answered, display),
    ),
    step('A lazy ask is refused, with every mend at once.', 'add --kind edit …', errorLines(demo.refusal).flatMap(say)),
    step('The agent asks again with evidence, and the person reads it.', `show ${id}`, needLines(demo.asked, display)),
    step('The person rules, and the waiting agent wakes.', `rule ${id} y`, say(describeOutcome(demo.ruled))),
    step(
      'The agent applies the diff that was approved.',
      `apply ${id}`,
      demo.applied.flatMap((path) => say(`Changed ${path}`)),
    ),
    step('A safe, optional ask passes its deadline.', 'defaults', say(describeOutcome(demo.defaulted))),
    step('These are left for you.', 'list', needTable(demo.open, display)),
    [
      colours.bold('Explore the scratch store, and delete it when you are done:'),
      `   export NEEDS_DIR=${visible(shellWord(demo.dir))}`,
      '   needs list --all',
      `   needs show ${demo.open[0]?.id.slice(-4)}`,
      '   unset NEEDS_DIR',
    ],
  );
}

export const defineDemo: Define = (command, cli) => {
  example(command, 'needs demo').action(async () => {
    const demo = await runDemo(cli.contextOptions());
    const { refusal, ...rest } = demo;
    cli.report({ ...rest, refused: refusal.problems }, (_, display) => draw(demo, display));
  });
};
