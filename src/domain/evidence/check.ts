import { editsOf } from './edits';
import { BOM, FileText } from './file-text';
import { freshnessOf, isFenced, isPlaced, locate } from './locate';
import { explainMisses, firstDifference, likelyStarts } from './mismatch';
import { type Edit, type Flaw, type Hunk, OTHER_FORMS } from './patch';

/** The text after a change, with its edits where they are known; or why there is none. */
export type CheckedPatch = { text: string; edits?: Edit[] } | { flaws: Flaw[] };

export const ALREADY_APPLIED: Flaw = {
  message: 'the change is already applied, and the ask must come before the edit',
  mend:
    'Save the diff (`git diff HEAD -- FILE > change.diff`), take the edit back (`git apply -R change.diff`), ' +
    'then ask again with `--diff change.diff`. After the ruling, `needs apply ID` makes the edit.',
};

export const NO_CHANGE: Flaw = {
  message: 'the diff makes no change',
  mend: `Include the lines to remove (\`-\`) and to add (\`+\`) under an \`@@\` line, or ${OTHER_FORMS}.`,
};

/** `verbatim` says that the diff is known to be made from exactly these bytes. */
export function checkHunks(file: FileText, hunks: Hunk[], verbatim: boolean): CheckedPatch {
  const located = locate(file, hunks);
  const placed = located.every(isPlaced);
  // Real tools leave out context only at the file's edge, so such a hunk elsewhere may have been applied.
  const doubtful = !placed || (!verbatim && !located.every((item) => isFenced(file, item)));
  if (doubtful && freshnessOf(file, located) === 'applied') return { flaws: [ALREADY_APPLIED] };
  if (!placed) return { flaws: explainMisses(file, located) };
  const edits = editsOf(file, located, verbatim);
  if (edits) return { text: file.edited(edits), edits };
  return { flaws: [{ message: 'two hunks change the same lines', mend: 'Merge them into one hunk.' }] };
}

/** Text given with LF takes on the file's byte-order mark, and its CRLF where every line has that. */
export function inStyleOf(original: string, content: string): string {
  const text = usesOnlyCrlf(original) && !content.includes('\r\n') ? withCrlf(content) : content;
  return original.startsWith(BOM) && !text.startsWith(BOM) ? BOM + text : text;
}

function usesOnlyCrlf(text: string): boolean {
  return text.includes('\r\n') && !/(^|[^\r])\n/.test(text);
}

function withCrlf(text: string): string {
  return text.replace(/\r?\n/g, '\r\n');
}

export function checkReplacement(text: string, old: string, replacement: string): CheckedPatch {
  if (old === '' && text !== '') {
    return {
      flaws: [{ message: '`old` is empty', mend: 'Put the exact text to replace in `old`, or use `content`.' }],
    };
  }
  const asCrlf = usesOnlyCrlf(text) || (text.includes('\r\n') && placesOf(text, old).length === 0);
  const [target, put] = asCrlf ? [withCrlf(old), withCrlf(replacement)] : [old, replacement];
  const [at, second] = old === '' ? [0] : placesOf(text, target);
  const made = put === '' ? [] : placesOf(text, put);
  if (at === undefined) return { flaws: [made.length === 1 ? ALREADY_APPLIED : missingText(text, old)] };
  if (second !== undefined) {
    const lines = [at, second].map((place) => new FileText(text.slice(0, place + 1)).count).join(' and ');
    const mend = 'Put more of the surrounding text in `old` and `new`, until only one place matches.';
    return { flaws: [{ message: `\`old\` matches in several places, first at lines ${lines}`, mend }] };
  }
  const extendsOld =
    put.length > target.length && made.some((from) => from <= at && at + target.length <= from + put.length);
  if (extendsOld) return { flaws: [ALREADY_APPLIED] };
  return { text: text.slice(0, at) + put + text.slice(at + target.length) };
}

/** The first two places, by Knuth-Morris-Pratt: `indexOf` takes quadratic time on repetitive text. */
function placesOf(text: string, part: string): number[] {
  const borders = new Uint32Array(part.length + 1);
  const advance = (matched: number, code: number): number => {
    let length = matched;
    while (length > 0 && part.charCodeAt(length) !== code) length = borders[length] ?? 0;
    return part.charCodeAt(length) === code ? length + 1 : 0;
  };
  for (let at = 1; at < part.length; at++) borders[at + 1] = advance(borders[at] ?? 0, part.charCodeAt(at));
  const places: number[] = [];
  for (let at = 0, matched = 0; at < text.length && places.length < 2; at++) {
    matched = advance(matched, text.charCodeAt(at));
    if (matched === part.length) places.push(at + 1 - matched);
  }
  return places;
}

function missingText(text: string, old: string): Flaw {
  const [file, lines] = [new FileText(text), new FileText(old).lines()];
  const [start = 0] = likelyStarts(file, [{ lines, stated: undefined }]);
  return {
    message: `\`old\` is not in the file: ${firstDifference(file, lines, start)}`,
    mend: 'Read the file again and copy the text into `old` exactly.',
  };
}
