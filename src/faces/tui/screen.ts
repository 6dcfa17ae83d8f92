import { STDOUT, writeAll } from '../../app/io/streams';

export interface Frame {
  lines: string[];
  /** Where text is being typed, counted from 0. */
  cursor?: { row: number; column: number } | undefined;
}

const CSI = '\x1b[';
/** Alternate screen, no line wrap, hidden cursor, bracketed paste. */
const TAKE = `${CSI}?1049h${CSI}?7l${CSI}?25l${CSI}?2004h`;
const GIVE_BACK = `${CSI}0m${CSI}?2004l${CSI}?25h${CSI}?7h${CSI}?1049l`;

/** Moves to a column, so that what follows lines up even where the terminal measures an emoji its own way. */
export function atColumn(column: number): string {
  return `${CSI}${column + 1}G`;
}

export class Screen {
  private isTaken = false;
  private painted: string[] = [];
  private cursor = '';

  take(): void {
    this.isTaken = true;
    // Off first: Node skips setting a mode that it thinks is on, but a shell may have reset it.
    process.stdin.setRawMode(false).setRawMode(true);
    writeAll(STDOUT, TAKE);
    this.forget();
  }

  giveBack(): void {
    if (!this.isTaken) return;
    this.isTaken = false;
    try {
      writeAll(STDOUT, GIVE_BACK);
      process.stdin.setRawMode(false);
    } catch {
      // The terminal has hung up, and there is nothing left to restore.
    }
  }

  /** Lets another program, or the shell, have the terminal for a while. */
  lend<T>(work: () => T): T {
    this.giveBack();
    try {
      return work();
    } finally {
      this.take();
    }
  }

  /** Makes the next frame a full repaint. */
  forget(): void {
    this.painted = [];
  }

  /** Writes only the lines that changed, in one write. */
  paint({ lines, cursor }: Frame): void {
    if (!this.isTaken) return;
    const changes = lines
      .map((line, row) => (line === this.painted[row] ? '' : `${CSI}${row + 1};1H${CSI}2K${line}${CSI}0m`))
      .join('');
    const place = cursor ? `${CSI}${cursor.row + 1};${cursor.column + 1}H${CSI}?25h` : '';
    if (changes === '' && place === this.cursor) return;
    this.painted = lines;
    this.cursor = place;
    writeAll(STDOUT, `${CSI}?2026h${CSI}?25l${changes}${place}${CSI}?2026l`);
  }
}

/** Keeps the last thing that was drawn for as long as its `key` stays the same. */
export function frameCache<Drawn>(): (key: unknown[], draw: () => Drawn) => Drawn {
  let last: { key: unknown[]; drawn: Drawn } | undefined;
  return (key, draw) => {
    if (!last?.key.every((part, at) => part === key[at])) last = { key, drawn: draw() };
    return last.drawn;
  };
}
