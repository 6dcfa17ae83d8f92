import { isPrivateLine } from '../dialogs/masking';
import { mayContainSecret, redact } from '../text/secrets';
import { findBlocks } from './edits';
import type { FileText } from './file-text';

import { headerQuoted } from './parse';
import { type Edit, type Hunk, newLines, oldLines, type Sign } from './patch';

/** Amounts of context, tried in turn until each hunk matches in one place only and so cannot be misapplied. */
const CONTEXT_WIDTHS = [3, 8, 24] as const;
/** A longer line, as in minified code, is left out of the context: it would only swell the record. */
const LONGEST_CONTEXT = 16 * 1024;

interface Span {
  from: number;
  to: number;
  edits: Edit[];
}

export interface Heading {
  path: string;
  action: 'change' | 'create' | 'delete';
  renamedFrom: string | undefined;
  executable: boolean | undefined;
}

/** The header lines of a stored diff. A plain edit has none. */
export function renderHeading({ path, action, renamedFrom, executable }: Heading): string {
  const mode = (isExecutable: boolean | undefined): string => (isExecutable ? '100755' : '100644');
  if (action === 'delete') return `--- ${headerQuoted(path)}\n+++ /dev/null\n`;
  if (action === 'create') {
    return `${executable ? `new file mode ${mode(true)}\n` : ''}--- /dev/null\n+++ ${headerQuoted(path)}\n`;
  }
  const modes = executable === undefined ? '' : `old mode ${mode(!executable)}\nnew mode ${mode(executable)}\n`;
  return renamedFrom ? `${modes}rename from ${headerQuoted(renamedFrom)}\nrename to ${headerQuoted(path)}\n` : modes;
}

/** Unified hunks with true numbers and the file's own bytes as context. */
export function renderHunks(path: string, file: FileText, edits: Edit[]): string {
  let shift = 0;
  const hunks = distinctSpans(path, file, edits).map(({ from, to, edits: inside }) => {
    const growth = inside.reduce((sum, edit) => sum + edit.add.length - edit.remove, 0);
    let hunk = `@@ -${range(from, to - from)} +${range(from + shift, to - from + growth)} @@\n`;
    let next = from;
    for (const { at, remove, add } of inside) {
      hunk += marked(' ', file.slice(next, at));
      next = at + remove;
      hunk += marked('-', file.slice(at, next)) + marked('+', add.join(''));
    }
    shift += growth;
    return hunk + marked(' ', file.slice(next, to));
  });
  return hunks.join('');
}

function distinctSpans(path: string, file: FileText, edits: Edit[]): Span[] {
  for (const width of CONTEXT_WIDTHS) {
    const spans = spansOf(path, file, edits, width);

    // A span of hundreds of lines gains nothing from a few more.
    const blocks = spans.filter(({ from, to }) => to - from < 200).map(({ from, to }) => file.lines(from, to));
    if (blocks.length === 0 || findBlocks(file, blocks).every((places) => places.length < 2)) return spans;
  }
  return spansOf(path, file, edits, CONTEXT_WIDTHS[0]);
}

function spansOf(path: string, file: FileText, edits: Edit[], width: number): Span[] {
  // Context must not carry a neighbouring secret into a record that gets synced. Lines that we add ourselves get the
  // stricter test.
  const isKept = (at: number): boolean =>
    !mayContainSecret(file.line(at), at > 0 ? file.line(at - 1) : '') &&
    !inPrivateKey(file, at) &&
    !isPrivateLine(path, file.line(at));
  const isShowable = (at: number): boolean =>
    file.line(at).length <= LONGEST_CONTEXT && redact(file.line(at)) === file.line(at) && isKept(at);
  const spans: Span[] = [];
  for (const [index, edit] of edits.entries()) {
    const last = spans.at(-1);
    const [end, floor, ceiling] = [edit.at + edit.remove, last?.to ?? 0, edits[index + 1]?.at ?? file.count];
    const [top, bottom] = [Math.max(floor, edit.at - width), Math.min(ceiling, end + width)];
    let [from, to] = [edit.at, end];
    while (from > Math.max(floor, edit.shown?.from ?? from) && isKept(from - 1)) from--;
    while (to < Math.min(ceiling, edit.shown?.to ?? to) && isKept(to)) to++;
    while (from > top && isShowable(from - 1)) from--;
    while (to < bottom && isShowable(to)) to++;
    if (last && from <= last.to) {
      last.to = to;
      last.edits.push(edit);
    } else spans.push({ from, to, edits: [edit] });
  }
  return spans;
}

function range(from: number, count: number): string {
  return `${count === 0 ? from : from + 1},${count}`;
}

function marked(sign: Sign, text: string): string {
  if (text === '') return '';
  const ended = text.endsWith('\n');
  const body = (ended ? text.slice(0, -1) : text).split('\n').join(`\n${sign}`);
  return `${sign}${body}\n${ended ? '' : '\\ No newline at end of file\n'}`;
}

/** The diff that adds the hunks in `take` to a file which has those in `base` already. Both count from 1. */
export function sliceOf(hunks: readonly Hunk[], base: ReadonlySet<number>, take: ReadonlySet<number>): string {
  let [oldShift, newShift] = [0, 0];
  const parts = hunks.map((hunk, at) => {
    const [olds, news] = [oldLines(hunk).length, newLines(hunk).length];
    const { oldAt, rows } = hunk;
    const place = oldAt === undefined ? '' : ` -${range(oldAt + oldShift, olds)} +${range(oldAt + newShift, news)} @@`;
    if (base.has(at + 1)) oldShift += news - olds;
    if (base.has(at + 1) || take.has(at + 1)) newShift += news - olds;
    return take.has(at + 1) ? `@@${place}\n${rows.map(({ sign, text }) => marked(sign, text)).join('')}` : '';
  });
  return parts.join('');
}

/** How far above a line of a key its header may stand, and how much of each line is read to find it. */
const KEY_LINES = 100;
const KEY_COLUMNS = 160;

/** One line of a key block does not look secret by itself. */
export function inPrivateKey(file: FileText, at: number): boolean {
  if (!/[A-Za-z0-9+/]{16}|=\s{0,2}$/.test(file.line(at).slice(0, KEY_COLUMNS))) return false;
  for (let index = at; index >= Math.max(0, at - KEY_LINES); index--) {
    const marker = /-----(BEGIN|END) [A-Z ]*PRIVATE KEY/.exec(file.line(index).slice(0, KEY_COLUMNS));
    if (marker) return marker[1] === 'BEGIN';
  }
  return false;
}
