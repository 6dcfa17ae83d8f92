import { orNothing } from '../errors';
import type { Edit } from './patch';

export const BOM = '\uFEFF';

/** A file's text by line. It keeps offsets, not strings, so that millions of short lines stay cheap. */
export class FileText {
  readonly count: number;
  private readonly starts: Uint32Array;

  constructor(readonly text: string) {
    let count = 0;
    for (let at = 0; at < text.length; at = endOfLine(text, at)) count++;
    this.count = count;
    this.starts = new Uint32Array(count + 1);
    for (let line = 0, at = 0; line < count; line++) {
      at = endOfLine(text, at);
      this.starts[line + 1] = at;
    }
  }

  /** The line with its ending; empty outside the file. */
  line(index: number): string {
    return index < 0 ? '' : this.slice(index, index + 1);
  }

  slice(from: number, to: number): string {
    return this.text.slice(this.starts[from] ?? this.text.length, this.starts[to] ?? this.text.length);
  }

  lines(from = 0, to = this.count): string[] {
    return Array.from({ length: to - from }, (_, offset) => this.line(from + offset));
  }

  /** The line ending in use around a line. */
  endingNear(index: number): string {
    return endingOf(this.line(index)) || endingOf(this.line(index - 1)) || endingOf(this.line(0)) || '\n';
  }

  /** The text after edits that are in order and do not overlap. */
  edited(edits: Edit[]): string {
    const parts: string[] = [];
    let next = 0;
    for (const edit of edits) {
      parts.push(this.slice(next, edit.at), edit.add.join(''));
      next = edit.at + edit.remove;
    }
    return parts.join('') + this.slice(next, this.count);
  }
}

function endOfLine(text: string, from: number): number {
  return text.indexOf('\n', from) + 1 || text.length;
}

export function endingOf(line: string): string {
  if (!line.endsWith('\n')) return '';
  return line.endsWith('\r\n') ? '\r\n' : '\n';
}

export function withoutEnding(line: string): string {
  return line.slice(0, line.length - endingOf(line).length);
}

/** What is compared when lines are matched: neither the ending nor a byte-order mark counts. */
export function bare(line: string): string {
  return withoutEnding(line.startsWith(BOM) ? line.slice(1) : line);
}

/** The bytes as text, BOM included; undefined where writing the text back would not give the same bytes. */
export function exactText(bytes: Uint8Array): string | undefined {
  if (bytes.includes(0)) return undefined;
  return orNothing(() => new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes));
}
