import { checkTurn, type Score, scoreLabelled, turnsIn } from '../../../app/turn-check/try-out';
import type { Display } from '../../terminal/layout';
import { headedTable, type TableColumn } from '../../terminal/table';
import { type Define, example, jsonLine } from '../cli';

type Row = [name: string, scores: Score['waiting']];

function figure(ratio: number | null): string {
  return ratio === null ? '-' : ratio.toFixed(2);
}

function scoreLines({ count, waiting, verdicts, subStates }: Score, display: Display): string[] {
  const columns: TableColumn<Row>[] = [
    { heading: `${count} turns`, text: ([name]) => name },
    ...(['precision', 'recall', 'f1'] as const).map((key) => ({
      heading: key,
      text: ([, scores]: Row) => figure(scores[key]),
      alignRight: true,
    })),
  ];
  const { decision, act, meanRecall } = subStates;
  return [
    ...headedTable(columns, [['waiting', waiting], ...Object.entries(verdicts)], display),
    `Recall among the waits found: decision ${figure(decision)}, act ${figure(act)}, mean ${figure(meanRecall)}.`,
  ];
}

export const defineTurnCheck: Define = (command, cli) => {
  example(command, "echo 'Shall I merge it, or wait for the review?' | needs turn-check")
    .option('--jsonl', 'read one {"text"} a line, and print one verdict a line')
    .option('--score <file>', 'print precision and recall on lines of {"text", "verdict", "sub"}')
    .action(async ({ jsonl, score }: { jsonl?: boolean; score?: string }) => {
      const context = cli.context();
      const input = cli.inputs().text(score ?? '-');
      if (score !== undefined) {
        cli.report(await scoreLabelled(context, input), scoreLines);
      } else if (jsonl) {
        for (const { text } of turnsIn(input)) cli.print([jsonLine(await checkTurn(context, text))]);
      } else {
        const turn = await checkTurn(context, input);
        cli.report(turn, () => [
          `${turn.verdict}${turn.subState ? ` / ${turn.subState}` : ''} (confidence ${figure(turn.confidence)})`,
          ...(turn.mend
            ? ['The built-in turn check reads only English, and cannot read this message.', `Mend: ${turn.mend}`]
            : []),
        ]);
      }
    });
};
