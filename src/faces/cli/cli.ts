import type { Context, ContextOptions } from '../../app/context/context';
import { Inputs } from '../../app/io/input';
import { isTerminal, STDERR, STDOUT, writeAll } from '../../app/io/streams';
import { openContext } from '../../app/startup/open-context';
import { NeedsError } from '../../domain/errors';
import { visible, visibleJson } from '../../domain/text/visible';
import { coloursFor, type Display } from '../terminal/colours';
import { progressMeter } from './progress';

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
