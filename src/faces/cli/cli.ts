// What a command talks to its caller with: the streams, the exit status, and the remarks that several commands make.

import { type Context, type ContextOptions, isStoreMissing } from '../../app/context/context';
import { Inputs } from '../../app/io/input';
import { isTerminal, STDERR, STDIN, STDOUT, writeAll } from '../../app/io/streams';
import type { Defaults } from '../../app/needs/defaults';
import type { Listing } from '../../app/needs/list';
import { openContext } from '../../app/startup/open-context';
import { describeUnreadable, type ErrorCode, NeedsError } from '../../domain/errors';
import type { NeedView } from '../../domain/needs/view';
import { describeOutcome } from '../../domain/rulings/wording';
import { visibleJson } from '../../domain/text/visible';
import { plural } from '../../domain/text/words';
import { coloursFor, type Display } from '../terminal/layout';
import { visible, visibleLines } from '../terminal/text';

export const EXIT: Record<ErrorCode | 'withdrawn' | 'commented', number> = {
  fault: 1,
  usage: 2,
  refused: 3,
  'not-found': 4,
  ambiguous: 4,
  'nothing-yet': 5,
  withdrawn: 6,
  commented: 7,
};

const FIRST_AFTER_MS = 500;
const REDRAW_MS = 100;
/** A log gets a line now and then, where a terminal redraws one. */
const LOG_EVERY_MS = 2000;

/** Shows progress on stderr, once the work has taken half a second. */
function progressMeter(): (done: number, total: number) => void {
  let dueAt: number | undefined;
  let isDrawn = false;
  return (done, total) => {
    const now = Date.now();
    dueAt ??= now + FIRST_AFTER_MS;
    if (done >= total) {
      if (isDrawn) writeAll(STDERR, '\r\x1b[K');
      isDrawn = false;
    } else if (now >= dueAt && done > 0) {
      isDrawn = isTerminal(STDERR);
      const text = `Reading records: ${done} of ${total}`;
      writeAll(STDERR, isDrawn ? `\r${text}\x1b[K` : `${text}\n`);
      dueAt = now + (isDrawn ? REDRAW_MS : LOG_EVERY_MS);
    }
  };
}

export function jsonLine(value: unknown): string {
  return visibleJson(JSON.stringify(value));
}

function workingDirectory(): string {
  try {
    return process.cwd();
  } catch {
    throw new NeedsError('fault', 'The working directory no longer exists.', 'Change to one that does.');
  }
}

/** One run of the program: its flags, its streams and its exit status. Data goes to stdout, messages to stderr. */
export class Cli {
  readonly env = process.env;
  json = false;
  dir: string | undefined;
  exitCode = 0;
  /** The need that this run has filed. A later failure names it, so that a script does not ask twice. */
  filedId: string | undefined;

  contextOptions({ quiet = false } = {}): ContextOptions {
    const onProgress = quiet && !isTerminal(STDERR) ? undefined : progressMeter();
    return { env: this.env, cwd: workingDirectory(), dir: this.dir, warn: (text) => this.say(text), onProgress };
  }

  /** `quiet` is for commands that cron runs, where any output becomes a mail. */
  context(options?: { quiet: boolean }): Context {
    return openContext(this.contextOptions(options));
  }

  inputs(): Inputs {
    return new Inputs(workingDirectory());
  }

  display(descriptor = STDOUT): Display {
    const onTerminal = isTerminal(descriptor);
    const stream = (): NodeJS.WriteStream => (descriptor === STDOUT ? process.stdout : process.stderr);
    const width = onTerminal ? stream().columns || 80 : Number.POSITIVE_INFINITY;
    return { colours: coloursFor(onTerminal, this.env), width, now: Date.now() };
  }

  /** The lines must be safe for a terminal already. */
  print(lines: readonly string[], descriptor = STDOUT): void {
    if (lines.length > 0) writeAll(descriptor, `${lines.join('\n')}\n`);
  }

  say(...messages: string[]): void {
    this.print(messages.map(visible), STDERR);
  }

  /** Prints a command's answer: one JSON object under `--json`, else what `draw` makes of it. */
  report<Data extends object>(data: Data, draw: (data: Data, display: Display) => readonly string[]): void {
    this.print(this.json ? [jsonLine(data)] : draw(data, this.display()));
  }
}

/** Says what we could not look at, so that a short answer is never taken for a whole one. */
export function tellGaps(cli: Cli, { store }: Context, { unreadable = [], storeMissing }: Partial<Listing>): void {
  if (storeMissing) cli.say(`The store ${store.root} is missing. The first write creates it.`);
  cli.say(...unreadable.map(describeUnreadable));
}

/** What an empty list says: `calm`, unless some records could not be read. */
export function emptyLine({ unreadable }: Pick<Listing, 'unreadable'>, calm: string): string {
  return unreadable.length > 0
    ? `Nothing to show, but ${plural(unreadable.length, 'record')} could not be read.`
    : calm;
}

export function reportOutcome(cli: Cli, view: NeedView, text = describeOutcome(view)): void {
  cli.report(view, () => visibleLines(text));
}

export function takenLines(taken: Defaults['taken']): string[] {
  return taken.map(({ id, key, title }) => visible(`${id} took its default ${key}: ${title}`));
}

/** Says that the store is missing, for a command whose answer would be the same in an empty one. */
export function tellIfMissing(cli: Cli, context: Context): void {
  if (isStoreMissing(context)) tellGaps(cli, context, { storeMissing: true });
}

export function disputeLine(id: string): string {
  return `${id} has opposite rulings from two hosts, and is open again. \`needs show ${id}\` shows both.`;
}

/** Says why the person's word has not reached the asker yet, if anything is in its way. */
export function tellObstacles(cli: Cli, { notSent, notTrusted, notWoken }: NeedView): void {
  cli.say(...[notSent, notTrusted, notWoken].flatMap((text) => (text ? visible(text) : [])));
}

/** `hint` says how to answer without a terminal. */
export function assertTerminal(hint: string): void {
  if (!isTerminal(STDIN) || !isTerminal(STDERR)) throw new NeedsError('usage', 'There is no terminal to ask on.', hint);
}

export async function prompt(question: string): Promise<string> {
  const { createInterface } = require('node:readline/promises') as typeof import('node:readline/promises');
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  return (await lines.question(question).finally(() => lines.close())).trim();
}
