import { type Answered, answerDialog } from '../../../app/dialogs/show';
import { type AnswerInput, answerInputSchema, describeAnswer } from '../../../domain/dialogs/answer';
import { excerptOf } from '../../../domain/dialogs/content';
import { checkedArguments } from '../../../domain/shape/validate';
import { isMapping } from '../../../domain/shape/values';
import { verbatimLines, visibleLines } from '../../../domain/text/visible';
import { sentence } from '../../../domain/text/words';
import { sentWords } from '../../../domain/words/dialogs';
import { type Cli, collect, type Define, EXIT, example, mainOf } from '../cli';

interface Flags {
  note?: string;
  always?: boolean;
  stop?: boolean;
  mode?: string;
  pick?: string[];
  from?: string;
  same?: boolean;
}

function askedLines(dialog: Answered): string[] {
  return verbatimLines(excerptOf(dialog).text).map((line) => `  ${line}`);
}

function reportSame(cli: Cli, id: string, input: AnswerInput): void {
  const { answerSame } = require('../../../app/dialogs/same') as typeof import('../../../app/dialogs/same');
  const fateOf = (dialog: Answered): string =>
    `${dialog.id} on ${dialog.host}${sentence(`: ${describeAnswer(dialog, dialog.answer)}`)}${dialog.status === 'sent' ? ` ${sentWords(dialog)}` : ''}`;
  const result = answerSame(cli.context(), id, input);
  if (result.answered.length === 0) process.exitCode = EXIT.refused;
  cli.report(result, ({ answered, leftOut }) => [
    ...answered.map(fateOf).flatMap(visibleLines),
    ...answered.slice(0, 1).flatMap(askedLines),
    ...leftOut.flatMap(({ id, host, reason }) => visibleLines(`${id} on ${host}: ${reason}`)),
  ]);
}

export const defineAnswer: Define = (command, cli) => {
  example(
    command,
    'needs answer 9c1e allow',
    'needs answer 9c1e allow --same',
    "needs answer 9c1e deny --note 'Use the staging database.'",
    "needs answer 41d0 --pick Blue --pick 'S, L'",
  )
    .argument('<dialog>', "the dialog's id, or a unique prefix or suffix of it")
    .argument('[decision]', 'allow or deny')
    .option('--note <text>', 'a word for the agent')
    .option('--stop', 'with deny: end its turn too')
    .option('--same', 'also answer the identical permissions that were shown with it, on all hosts')
    .option('--always', 'also add the lasting permission that `needs show` lists')
    .option('--mode <mode>', 'for a plan: the permission mode to go on in (default: no wider than before)')
    .option(
      '--pick <text>',
      'for a form, once for each question in order: a label, labels joined by commas, or free text; empty leaves an optional field out',
      collect,
    )
    .option('--from <file>', 'the answer as YAML or JSON, or a list of picks; - reads standard input')
    .action(
      (id: string, decision: string | undefined, { from, same, pick: picks, note, always, stop, mode }: Flags) => {
        const data = from === undefined ? {} : cli.inputs().data(from);
        const given = Object.entries({ decision, picks, note, always, stop, mode }).filter(
          ([, value]) => value !== undefined,
        );
        const input = checkedArguments(answerInputSchema, {
          ...(isMapping(data) ? data : { picks: data }),
          ...Object.fromEntries(given),
        });
        if (same) return reportSame(cli, id, input);
        cli.report(answerDialog(cli.context(), id, input), (dialog) => [
          ...visibleLines(dialog.id + sentence(`: ${describeAnswer(dialog, dialog.answer)}`)),
          ...askedLines(dialog),
          ...(dialog.status === 'sent' ? visibleLines(sentWords(dialog)) : []),
          ...(dialog.answer.always ? (dialog.always ?? []) : []).flatMap((grant) => visibleLines(`Always: ${grant}`)),
        ]);
      },
    );
};

export const main = mainOf('answer', defineAnswer);
