import { type DiffLine, diffLines } from '../../../../domain/evidence/lines';
import { withLineFeeds } from '../../../../domain/evidence/parse';
import { unicodeEscape } from '../../../../domain/text/escaped';

export interface ShownLine {
  kind: DiffLine['kind'];
  /** Text, and in every second place the signs that stand for white space. */
  parts: string[];
  /** It differs from a line on the other side of its change in white space alone. */
  isSpacing: boolean;
}

const BLANKS = /([\s\u00ad\u200b\u2060]+)/;
const SIGNS: Record<string, string> = { ' ': '·', '\t': '→ ', '\r': '\\r' };

function signsFor(blanks: string): string {
  return [...blanks].map((blank) => SIGNS[blank] ?? unicodeEscape(blank)).join('');
}

/** Ordinary spaces and tabs get signs only at a line's end, unless they are all that changed. */
function partsOf(text: string, isSpacing: boolean): string[] {
  const pieces = text.split(BLANKS);
  const parts = [''];
  pieces.forEach((piece, at) => {
    const isTrailing = at === pieces.length - 2 && pieces.at(-1) === '';
    if (at % 2 === 1 && (isSpacing || isTrailing || /[^ \t]/.test(piece))) parts.push(signsFor(piece), '');
    else parts[parts.length - 1] += piece;
  });
  return parts;
}

function inkOf(text: string): string {
  return text.replace(new RegExp(BLANKS, 'g'), '');
}

function showChange(change: DiffLine[]): ShownLine[] {
  const sideOf = (side: DiffLine['kind']): { texts: Set<string>; inks: Set<string> } => {
    const texts = change.filter(({ kind }) => kind === side).map(({ text }) => text);
    return { texts: new Set(texts), inks: new Set(texts.map(inkOf)) };
  };
  const [added, removed] = [sideOf('added'), sideOf('removed')];
  return change.map(({ kind, text }) => {
    const other = kind === 'added' ? removed : added;
    const isSpacing = other.inks.has(inkOf(text)) && !other.texts.has(text);
    // In a file whose every line ends in a carriage return, a sign on each would be noise.
    return { kind, isSpacing, parts: partsOf(isSpacing ? text : text.replace(/\r$/, ''), isSpacing) };
  });
}

/** The lines of a diff, with the white space of its changes made visible. */
export function shownLines(diff: string): ShownLine[] {
  const raw = withLineFeeds(diff).split('\n');
  const shown: ShownLine[][] = [];
  let change: DiffLine[] = [];
  diffLines(diff).forEach(({ kind, text }, at) => {
    if (kind === 'added' || kind === 'removed') {
      change.push({ kind, text: raw[at]?.endsWith('\r') ? `${text}\r` : text });
      return;
    }
    if (change.length > 0) shown.push(showChange(change));
    shown.push([{ kind, parts: [text], isSpacing: false }]);
    change = [];
  });
  return [...shown.flat(), ...showChange(change)];
}
