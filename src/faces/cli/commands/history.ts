import { type History, type HistoryFilter, PAGE, readHistory } from '../../../app/history/history';
import { type WithBlindSpots, withBlindSpots } from '../../../app/status/empty-list';
import { ENTRY_STATUSES, type HistoryEntry } from '../../../domain/history/entries';
import { tookTheirDefault } from '../../../domain/rulings/defaults';
import { visible } from '../../../domain/text/visible';
import { accountOf, leftInFilesWords, whenOf, whoseOf } from '../../../domain/words/history';
import { emptyLines } from '../../terminal/blind-spot-lines';
import { type Display, prose, sections } from '../../terminal/layout';
import { type Define, example, mainOf, tellGaps, wholeNumber } from '../cli';

function entryLines(entry: HistoryEntry, { colours, width }: Display): string[] {
  const below = (text: string): string[] => prose(text, width - 2).map((line) => `  ${line}`);
  const mark = entry.isNewDefault ? `  ${colours.bold(colours.yellow('new'))}` : '';
  return [
    `${colours.dim(whenOf(entry))}  ${colours.cyan(entry.id)}  ${visible(whoseOf(entry))}${mark}`,
    ...below(entry.title).map(colours.bold),
    ...below(`→ ${accountOf(entry)}`),
    ...(entry.leftInFiles ? below(leftInFilesWords(entry) ?? '').map(colours.red) : []),
    ...(entry.note ? below(`Note: ${entry.note}`) : []),
  ];
}

function draw(history: History & WithBlindSpots, isFiltered: boolean, display: Display): string[] {
  const { entries, next, newDefaults, storeMissing } = history;
  if (storeMissing) return [];
  const notes = [
    ...(entries.length === 0
      ? emptyLines(history, isFiltered ? 'Nothing in the history matches.' : 'The history is empty.', display)
      : []),
    next !== null && `There is more: add --before ${next}`,
    newDefaults > entries.filter(({ isNewDefault }) => isNewDefault).length &&
      `${tookTheirDefault(newDefaults)}: needs history --new-defaults`,
  ];
  return sections(
    ...entries.map((entry) => entryLines(entry, display)),
    notes.filter((note) => note !== false),
  );
}

export const defineHistory: Define = (command, cli) => {
  example(command, 'needs history --since 7d', 'needs history --search valibot')
    .option('--since <when>', 'only since this span ago (7d), day or time')
    .option('--project <name>', 'only this project')
    .option('--host <host>', 'only what was asked on this host')
    .option('--status <status>', `only one of ${ENTRY_STATUSES.join(', ')}`)
    .option('--search <words>', 'only entries with all these words, also in notes, comments, evidence and paths')
    .option('--new-defaults', 'only the defaults that the person has not looked at')
    .option('--limit <count>', `the most entries to list (default: ${PAGE})`, wholeNumber('--limit'))
    .option('--before <next>', 'the page after the one that ended with this')
    .option('--peek', 'do not count the listed defaults as seen')
    .action(({ dir: _dir, json: _json, ...filter }: HistoryFilter & { dir?: string; json?: boolean }) => {
      const isFiltered = Object.keys(filter).length > 0;
      const found = readHistory(cli.context(), isFiltered ? filter : undefined);
      const history = withBlindSpots(cli.context(), found, found.entries);
      cli.report(history, (_, display) => draw(history, isFiltered, display));
      tellGaps(cli, history);
    });
};

export const main = mainOf('history', defineHistory);
