import type { Command } from 'commander';
import { type LeasedEntry, leaseEntry, leaseWhenThere } from '../../../app/board/pop';
import {
  type BoardChoice,
  boardItems,
  existingItem,
  heldItem,
  type OpenBoard,
  openBoard,
  watchBoard,
} from '../../../app/board/read';
import { dropExisting, moveLine, pushEntry, putLine } from '../../../app/board/write';
import { STDOUT, writeAllAsync } from '../../../app/io/streams';
import type { Item, PutOptions } from '../../../domain/board/line';
import { asNeedsError, NeedsError } from '../../../domain/errors';
import { visibleLines } from '../../../domain/text/visible';
import type { Display } from '../../terminal/layout';
import { boardTable } from '../../terminal/table';
import {
  type Cli,
  type Define,
  defaultTo,
  EXIT,
  example,
  jsonLine,
  mainOf,
  subcommand,
  tellGaps,
  tellIfMissing,
  timeoutOf,
  wholeNumber,
} from '../cli';

const IF_REVISION = [
  '--if-revision <number>',
  'refuse if the line has changed since this revision; 0 if it must be new',
  wholeNumber('--if-revision'),
] as const;
const POP_ON = ['--pop-on <host>', "the one host that may pop the line; '' for any"] as const;

function withChoice(command: Command): Command {
  return command
    .option('--board <name>', 'the board (default: NEEDS_BOARD, or main)')
    .option('--as <side>', 'flow, for a script that the person runs');
}

/** A value may begin with a dash, as a list does. One that looks like a flag is a typing slip, unless it follows `--`. */
function refuseStrayFlag({ args }: Command): void {
  const meant = process.argv.includes('--') ? process.argv.slice(process.argv.indexOf('--')) : [];
  const flag = args.find((word) => /^--[a-z][\w-]*$/i.test(word) && !meant.includes(word));
  if (flag) throw new NeedsError('usage', `${flag} is not an option.`, `To write it as text, put -- before it.`);
}

/** A value is data: a script gets its bytes, and only a terminal gets them made visible. */
function valueLines(value: string, { width }: Display): string[] {
  if (value === '') return [];
  return Number.isFinite(width) ? visibleLines(value) : [value];
}

function heldLines(item: Item): string[] {
  return Object.entries(item).flatMap(([name, text]) =>
    visibleLines(String(text)).map((line, index) => `${(index === 0 ? name : '').padEnd(6)} ${line}`),
  );
}

/** The text as given. `-` reads standard input, and drops the final newline that `echo` and `get` print. */
function textOf(cli: Cli, given: string): string {
  if (given !== '-') return given;
  const input = cli.inputs().text(given);
  return input.replace(/\r?\n$/, '');
}

/** A failure goes to stderr even under `--json`, as stdout is broken or has its one object already. */
async function handOver(cli: Cli, key: string, { entry, settle }: LeasedEntry): Promise<void> {
  const lines = cli.json ? [jsonLine({ key, entry })] : valueLines(entry, cli.display());
  let isPrinted = false;
  try {
    await writeAllAsync(STDOUT, `${lines.join('\n')}\n`);
    isPrinted = true;
    settle(true);
  } catch (error) {
    settle(false);
    process.exitCode = EXIT.fault;
    const { message, hint } = asNeedsError(error);
    if (isPrinted) cli.say(`The entry was printed, but stays on the board: ${message}`, hint);
    else cli.say(`The entry could not be printed, so it stays on the board: ${message}`, 'Check where stdout goes.');
  }
}

export const defineBoard: Define = (group, cli) => {
  const open = (): OpenBoard => {
    const choices = [group, ...group.commands].map((command) => command.opts<BoardChoice>());
    return openBoard(cli.context(), Object.assign({}, ...choices));
  };
  const sub = (usage: string, summary: string, sample: string): Command =>
    withChoice(subcommand(group, usage, summary, `needs board ${sample}`));
  const items = (): void => {
    const board = open();
    const listing = boardItems(board);
    cli.report(listing, (_, display) => boardTable(listing.items, display));
    const isEmpty = listing.items.length + listing.unreadable.length === 0 && !listing.storeMissing;
    if (isEmpty && !cli.json) cli.say(`The board ${board.name} has no lines.`);
    tellGaps(cli, listing);
  };
  sub('items', 'List every line, in the order that they went up', 'items').action(items);

  sub('put <key> <value>', 'Write a line; - reads the value from standard input', "put progress '3 of 8' --whose flow")
    .allowUnknownOption()
    .hook('preAction', refuseStrayFlag)
    .option('--about <text>', 'what the line is for')
    .option('--whose <owner>', 'who may write it: both, user or flow')
    .option(...POP_ON)
    .option(...IF_REVISION)
    .action((key: string, value: string, options: PutOptions) =>
      cli.report(putLine(open(), key, textOf(cli, value), options)),
    );
  sub('push <key> <text>', "Append an entry to a line's value", "push todo 'Update the changelog'")
    .allowUnknownOption()
    .hook('preAction', refuseStrayFlag)
    .option(...POP_ON)
    .action((key: string, entry: string, options: PutOptions) =>
      cli.report(pushEntry(open(), key, textOf(cli, entry), options)),
    );
  sub('pop <key>', "Take and print a line's first entry", 'pop todo --wait')
    .option('--wait', 'wait for an entry')
    .option('--timeout <duration>', 'wait, but no longer than this', timeoutOf)
    .action(async (key: string, { wait, timeout }: { wait?: boolean; timeout?: number }) => {
      const waits = wait || timeout !== undefined;
      const leased = waits ? await leaseWhenThere(open(), key, { timeoutMs: timeout }) : leaseEntry(open(), key);
      if (!leased) {
        const hint = waits ? 'None came in that time.' : '--wait waits for one.';
        throw new NeedsError('nothing-yet', `The line "${key}" has no entry.`, hint);
      }
      await handOver(cli, key.trim(), leased);
    });
  sub('drop <key>', 'Take a line off', 'drop progress')
    .option(...IF_REVISION)
    .action((key: string, { ifRevision }: PutOptions) => cli.report(dropExisting(open(), key, ifRevision)));
  sub('move <key> <to>', 'Rename a line', 'move todo later')
    .option(...IF_REVISION)
    .action((key: string, to: string, { ifRevision }: PutOptions) => cli.report(moveLine(open(), key, to, ifRevision)));

  sub('get <key>', "Print a line's value", "get progress --or 'not started'")
    .option('--or <text>', 'what to print where there is no such line')
    .action((key: string, { or = '' }: { or?: string }) => {
      const value = heldItem(open(), key)?.value ?? or;
      cli.report({ key: key.trim(), value }, (_, display) => valueLines(value, display));
      tellIfMissing(cli);
    });
  sub('held <key>', 'Print the whole item', 'held todo').action((key: string) =>
    cli.report(existingItem(open(), key), heldLines),
  );
  sub('watch', 'Print a JSON line whenever a line moves', 'watch').action(
    () =>
      new Promise<void>((_, reject) => {
        const stop = watchBoard(open(), (movement) => {
          try {
            cli.print([jsonLine(movement)]);
          } catch (error) {
            stop();
            reject(error);
          }
        });
      }),
  );

  defaultTo(withChoice(example(group, "needs board push todo 'Update the changelog'", 'needs board items')), items);
};

// cli.js, which knows every command's summary, prints all other help. `needs board help` is printed from here.
export const main = mainOf('board', (group, cli) =>
  defineBoard(group.description('Read and write the lines that should not stop a turn'), cli),
);
