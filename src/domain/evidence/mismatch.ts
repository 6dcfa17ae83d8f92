import { LIMITS } from '../../../schemas/limits';
import { secrets } from '../text/on-demand';
import { bare, type FileText } from './file-text';
import { findBlocks, isPlaced, type Located } from './locate';
import { type Flaw, OTHER_FORMS } from './patch';

const SHOWN_CHARACTERS = 160;
const NEIGHBOURS = 100;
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
  const starts = likelyStarts(
    file,
    missed.map(({ old, hunk }) => ({ lines: old, stated: hunk.oldAt })),
  );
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
export function likelyStarts(file: FileText, blocks: { lines: string[]; stated: number | undefined }[]): number[] {
  const singles = blocks.flatMap(({ lines }) => lines.slice(0, VOTERS).map((line) => [visible(line)]));
  const found = findBlocks({ count: file.count, line: (index) => visible(file.line(index)) }, singles);
  let next = 0;
  return blocks.map(({ lines, stated }) => {
    const votes = new Map([[Math.min(stated ?? 0, Math.max(file.count - 1, 0)), 0.25]]);
    for (const offset of lines.slice(0, VOTERS).keys()) {
      const places = found[next++] ?? [];
      for (const at of places.filter((place) => place >= offset)) {
        votes.set(at - offset, (votes.get(at - offset) ?? 0) + 1 / places.length);
      }
    }
    return [...votes].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0];
  });
}

export function firstDifference(file: FileText, lines: string[], start: number): string {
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

/** One line of a key block does not look secret by itself. */
export function inPrivateKey(file: FileText, at: number): boolean {
  if (!/[A-Za-z0-9+/]{16}|=\s{0,2}$/.test(file.line(at).slice(0, SHOWN_CHARACTERS))) return false;
  for (let index = at; index >= Math.max(0, at - NEIGHBOURS); index--) {
    const marker = /-----(BEGIN|END) [A-Z ]*PRIVATE KEY/.exec(file.line(index).slice(0, SHOWN_CHARACTERS));
    if (marker) return marker[1] === 'BEGIN';
  }
  return false;
}

function visible(line: string): string {
  return line.replace(INVISIBLE, '');
}

function codeOf(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}

function shown(line: string): string {
  // Redacted before the cut, which could leave too little of a token to recognise.
  const safe = secrets().redact(line.slice(0, SHOWN_CHARACTERS * 30));
  const short = safe.length > SHOWN_CHARACTERS ? `${safe.slice(0, SHOWN_CHARACTERS)}…` : safe;
  return `"${short.replace(INVISIBLE, (char) => (char === ' ' ? char : char === '\t' ? '\\t' : `<${codeOf(char)}>`))}"`;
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
    const name = NAMES[char] ?? `an invisible character (${codeOf(char)})`;
    return visible(line.slice(at)) === '' ? name.replace(/^an? /, 'a trailing ') : name;
  };
  return `invisible difference in whitespace at column ${at + 1}: the file has ${nameOf(found)} where the diff has ${nameOf(expected)}`;
}
