import type { EvidenceFile } from '../../../schemas/evidence';
import { withLineFeeds } from '../evidence/parse';
import { type DiffLine, describeChange, diffLines } from '../evidence/stored';
import type { NeedView } from '../needs/view';
import { blankSigns, visible } from '../text/visible';

// The lines of a diff as every face shows them.

export interface ShownLine {
  kind: DiffLine['kind'];
  /** Text that is safe to show, and in every second place the signs that stand for white space. */
  parts: string[];
  /** It differs from a line on the other side of its change in white space alone. */
  isSpacing: boolean;
}

const BLANKS = /([\s\u00ad\u200b\u2060]+)/;
const ALL_BLANKS = new RegExp(BLANKS, 'g');
const ALL_CRLF: ShownLine = { kind: 'note', parts: ['Each line ends in CRLF'], isSpacing: false };

/** Ordinary spaces and tabs get signs only at a line's end, unless they are all that changed. */
function partsOf(text: string, isSpacing: boolean): string[] {
  const pieces = text.split(BLANKS);
  const parts = [''];
  pieces.forEach((piece, at) => {
    const isTrailing = at === pieces.length - 2 && pieces.at(-1) === '';
    if (at % 2 === 1 && (isSpacing || isTrailing || /[^ \t]/.test(piece))) parts.push(blankSigns(piece), '');
    else parts[parts.length - 1] += piece;
  });
  return parts.map(visible);
}

function showChange(change: DiffLine[]): ShownLine[] {
  if (change.length === 0) return [];
  const inkOf = (text: string): string => text.replace(ALL_BLANKS, '');
  const sideOf = (side: DiffLine['kind']): { texts: Set<string>; inks: Set<string> } => {
    const texts = change.filter(({ kind }) => kind === side).map(({ text }) => text);
    return { texts: new Set(texts), inks: new Set(texts.map(inkOf)) };
  };
  const [added, removed] = [sideOf('added'), sideOf('removed')];
  return change.map(({ kind, text }) => {
    const other = kind === 'added' ? removed : added;
    const isSpacing = other.inks.has(inkOf(text)) && !other.texts.has(text);
    return { kind, isSpacing, parts: partsOf(text, isSpacing) };
  });
}

/** The lines of a diff, with the white space of its changes made visible. */
export function shownLines(diff: string): ShownLine[] {
  const raw = withLineFeeds(diff).split('\n');
  const lines = diffLines(diff);
  const endsInReturn = (at: number): boolean => raw[at]?.endsWith('\r') === true;
  const body = lines.flatMap(({ kind }, at) => (['added', 'removed', 'context'].includes(kind) ? at : []));
  // A sign on every line would be noise. A file's last line may have no end at all.
  const isAllCrlf = body.some(endsInReturn) && body.every((at) => endsInReturn(at) || lines[at + 1]?.kind === 'note');
  const shown: ShownLine[][] = [];
  const change: DiffLine[] = [];
  lines.forEach(({ kind, text }, at) => {
    const end = endsInReturn(at) && !isAllCrlf ? '\r' : '';
    if (kind === 'added' || kind === 'removed') change.push({ kind, text: text + end });
    else shown.push(showChange(change.splice(0)), [{ kind, parts: [visible(text)], isSpacing: false }]);
  });
  return [...shown.flat(), ...showChange(change), ...(isAllCrlf ? [ALL_CRLF] : [])];
}

/** What stands beside a file's name: where a link leads, and what happens besides lines changing. */
export function fileWords(file: EvidenceFile, { evidence }: NeedView): string {
  const link = evidence.links?.find(({ path }) => path === file.path);
  return [link && `through a link, really ${link.target}`, describeChange(file)].filter(Boolean).join(', ');
}

export function notPlainWords({ evidence }: NeedView): string {
  return evidence.notPlain ? `The diff is not plain: ${evidence.notPlain}.` : '';
}
