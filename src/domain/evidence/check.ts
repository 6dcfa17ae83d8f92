import { LIMITS } from '../../../schemas/limits';
import { secrets } from '../text/on-demand';
import { codePointOf } from '../text/visible';
import { editsOf, findBlocks, freshnessOf, isFenced, isPlaced, type Located, locate } from './edits';
import { BOM, bare, FileText } from './file-text';
import { type Edit, type Flaw, type Hunk, OTHER_FORMS } from './patch';
import { inPrivateKey } from './render';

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

const NO_OLD: Flaw = { message: '`old` is empty', mend: 'Put the exact text to replace in `old`, or use `content`.' };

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
  if (old === '' && text !== '') return { flaws: [NO_OLD] };
  const asCrlf = usesOnlyCrlf(text) || (text.includes('\r\n') && placesOf(text, old).length === 0);
  const [target, put] = asCrlf ? [withCrlf(old), withCrlf(replacement)] : [old, replacement];
  const [at, second] = old === '' ? [0] : placesOf(text, target);
  const made = put === '' ? [] : placesOf(text, put);
  if (at === undefined) {
    if (made.length === 1) return { flaws: [ALREADY_APPLIED] };
    const [file, lines] = [new FileText(text), new FileText(old).lines()];
    const [start = 0] = likelyStarts(file, [{ old: lines }]);
    const message = `\`old\` is not in the file: ${firstDifference(file, lines, start)}`;
    return { flaws: [{ message, mend: 'Read the file again and copy the text into `old` exactly.' }] };
  }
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

const SHOWN_CHARACTERS = 160;
/** The first lines of a block are enough to say where it was meant to stand. */
const VOTERS = 200;
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Z}]/gu;
const NAMES: Record<string, string> = {
  '\t': 'a tab',
  ' ': 'a space',
  '\r': 'a carriage return',
  '\u00a0': 'a non-breaking space (U+00A0)',
  '\u200b': 'a zero-width space (U+200B)',
  '\u200c': 'a zero-width non-joiner (U+200C)',
  '\u200d': 'a zero-width joiner (U+200D)',
  '\ufeff': 'a zero-width no-break space (U+FEFF)',
  '\u3000': 'a full-width space (U+3000)',
};

/** Why each hunk that has no single place has none. */
export function explainMisses(file: FileText, located: Located[]): Flaw[] {
  const missed = located.filter((item) => !isPlaced(item)).slice(0, LIMITS.problems);
  const starts = likelyStarts(file, missed);
  return missed.map(({ old, places }, index): Flaw => {
    if (places.length > 1) {
      return {
        message: `the context matches in several places (lines ${places.map((at) => at + 1).join(', ')}) and no usable line number picks one`,
        mend: 'Add context lines until only one place matches, or put the right line number in the `@@` header.',
      };
    }
    if (old.length === 0) {
      return {
        message: 'a hunk adds lines with no context and no usable line number',
        mend: 'Put a few unchanged lines around the added ones, each starting with a space.',
      };
    }
    return {
      message: `the context is not in the file: ${firstDifference(file, old, starts[index] ?? 0)}`,
      mend: `Read the file again and copy its lines exactly, or ${OTHER_FORMS}.`,
    };
  });
}

/** Where each block was probably meant to stand: the stated line, or wherever one of its lines is. */
function likelyStarts(file: FileText, blocks: { old: string[]; hunk?: Hunk }[]): number[] {
  const singles = blocks.flatMap(({ old }) => old.slice(0, VOTERS).map((line) => [visible(line)]));
  const found = findBlocks({ count: file.count, line: (index) => visible(file.line(index)) }, singles);
  let next = 0;
  return blocks.map(({ old, hunk }) => {
    const votes = new Map([[Math.min(hunk?.oldAt ?? 0, Math.max(file.count - 1, 0)), 0.25]]);
    for (const offset of old.slice(0, VOTERS).keys()) {
      const places = found[next++] ?? [];
      for (const at of places.filter((place) => place >= offset)) {
        votes.set(at - offset, (votes.get(at - offset) ?? 0) + 1 / places.length);
      }
    }
    return [...votes].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0];
  });
}

function firstDifference(file: FileText, lines: string[], start: number): string {
  const differs = (line: string, index: number): boolean =>
    start + index >= file.count || bare(line) !== bare(file.line(start + index));
  const offset = Math.max(0, lines.findIndex(differs));
  const at = start + offset;
  const [expected, found] = [bare(lines[offset] ?? ''), bare(file.line(at))];
  if (inPrivateKey(file, at)) return `line ${at + 1} differs, and is part of a private key, so it is not shown`;
  if (at >= file.count) return `at line ${at + 1}, expected ${shown(expected)} but found the end of the file`;
  const difference = invisibleDifference(expected, found);
  return `at line ${at + 1}, expected ${shown(expected)} but found ${shown(found)}${difference ? ` (${difference})` : ''}`;
}

function visible(line: string): string {
  return line.replace(INVISIBLE, '');
}

function shown(line: string): string {
  // Redacted before the cut, which could leave too little of a token to recognise.
  const safe = secrets().redact(line.slice(0, SHOWN_CHARACTERS * 30));
  const short = safe.length > SHOWN_CHARACTERS ? `${safe.slice(0, SHOWN_CHARACTERS)}…` : safe;
  return `"${short.replace(INVISIBLE, (char) => (char === ' ' ? char : char === '\t' ? '\\t' : `<${codePointOf(char)}>`))}"`;
}

function invisibleDifference(expected: string, found: string): string {
  if (expected === found || found.length > 4 * expected.length + 1000) return '';
  if (expected.normalize() === found.normalize()) return 'the same letters in another Unicode normal form';
  if (visible(expected) !== visible(found)) return '';
  let at = 0;
  while (expected[at] === found[at]) at++;
  const nameOf = (line: string): string => {
    const char = line.charAt(at);
    if (char === '' || visible(char) !== '') return 'none';
    const name = NAMES[char] ?? `an invisible character (${codePointOf(char)})`;
    return visible(line.slice(at)) === '' ? name.replace(/^an? /, 'a trailing ') : name;
  };
  return `invisible difference in whitespace at column ${at + 1}: the file has ${nameOf(found)} where the diff has ${nameOf(expected)}`;
}
