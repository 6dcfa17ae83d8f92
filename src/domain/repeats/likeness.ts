import type { EvidenceFile } from '../../../schemas/evidence';
import type { Need } from '../../../schemas/need';
import { describeChange, diffLines } from '../evidence/stored';
import { fingerprint } from '../hash';
import { isSameFile, isSameProject, lastPart, type Place } from '../projects';

/** What a diff does to one file, whatever its form, context and line numbers. Each line keeps its `+` or `-`. */
export interface FileChange {
  path: string;
  lines: string[];
  /** The lines that are left once those removed and added again cancel out. Never empty. */
  net: string[];
}

/** The lines that `others` does not match one for one. */
function without(lines: readonly string[], others: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const line of others) counts.set(line, (counts.get(line) ?? 0) + 1);
  return lines.filter((line) => {
    const left = counts.get(line) ?? 0;
    counts.set(line, left - 1);
    return left <= 0;
  });
}

export function changeOf(file: EvidenceFile): FileChange {
  const all = diffLines(file.diff);
  const [added = [], removed = []] = ['added', 'removed'].map((wanted) =>
    all.filter(({ kind }) => kind === wanted).map(({ text }) => text.trim()),
  );
  const signed = (plus: string[], minus: string[]): string[] =>
    plus.map((text) => `+${text}`).concat(minus.map((text) => `-${text}`));
  const changed = signed(added, removed);
  // A rename or a change of mode may change no line.
  const lines = changed.length > 0 ? changed : [describeChange(file).replace(/ from .*/, '')];
  const net = signed(without(added, removed), without(removed, added)).filter((line) => line.length > 1);
  return { path: file.path, lines, net: net.length > 0 ? net : lines };
}

/** The line that is least likely to turn up in another change: the longest added one, or else the longest. */
function mostTellingLine({ net }: FileChange): string {
  const added = net.filter((line) => line.startsWith('+'));
  return (added.length > 0 ? added : net).reduce((best, line) => (line.length > best.length ? line : best));
}

/** An ask, as far as it takes to tell whether it repeats another. */
export interface Subject {
  title: string;
  changes: FileChange[];
  place: Place;
}

const KEY_DIGITS = 8;

/** A title without its case, punctuation and spaces. */
export function bareTitle(title: string): string {
  // ASCII first, as a pattern of Unicode classes takes milliseconds to compile.
  const bare = /^[ -~]*$/.test(title)
    ? title.toUpperCase().replace(/[^A-Z0-9]/g, '')
    : title
        .normalize('NFKD')
        .toLowerCase()
        .toUpperCase()
        .replace(/[^\p{L}\p{N}\p{M}]|\p{DI}|\u0307/gu, '');
  return bare || title;
}

export function subjectOf({ title, evidence }: Need, place: Place): Subject {
  return { title: bareTitle(title), changes: evidence.files.map(changeOf), place };
}

/** It makes the whole earlier change and maybe more, or is some of that change's files split off. */
export function repeatsChange(ask: Subject, earlier: Subject): boolean {
  if (ask.changes.length === 0 || earlier.changes.length === 0) return false;
  const contains = (file: FileChange, old: FileChange): boolean =>
    isSameFile(file.path, ask.place, old.path, earlier.place) && without(old.net, file.lines).length === 0;
  return (
    earlier.changes.every((old) => ask.changes.some((file) => contains(file, old))) ||
    ask.changes.every((file) => earlier.changes.some((old) => contains(file, old)))
  );
}

export function repeatsTitle(ask: Subject, earlier: Pick<Subject, 'title' | 'place'>): boolean {
  return ask.title === earlier.title && isSameProject(ask.place, earlier.place);
}

/** Decides what `earlier[]` lists, which only informs. Whether a default may be taken is decided in `last-word.ts`. */
export function repeats(ask: Subject, earlier: Subject): boolean {
  if (isSameProject(ask.place, earlier.place)) return ask.title === earlier.title || repeatsChange(ask, earlier);
  // A file is the same file, whichever folder it is asked about from.
  const sharesFile = ask.changes.some(({ path }) => earlier.changes.some((change) => change.path === path));
  return ask.place.host === earlier.place.host && sharesFile && repeatsChange(ask, earlier);
}

/** The title that the need had before an amendment last changed it. */
export function formerTitleOf({ amended }: Need): string | undefined {
  return amended?.changes.find(({ field }) => field === 'title')?.from;
}

function lineKey(path: string, line: string): string {
  return fingerprint(`${lastPart(path)}/${line}`, KEY_DIGITS);
}

/** The keys that a need is indexed under. Every repeat of it has one of them among its `searchKeys`. */
export function indexKeys(need: Need): string[] {
  const titles = [need.title, formerTitleOf(need) ?? []].flat();
  const lines = need.evidence.files.map((file) => lineKey(file.path, mostTellingLine(changeOf(file))));
  return [...titles.map((title) => fingerprint(bareTitle(title), KEY_DIGITS)), ...lines];
}

export function searchKeys({ title, changes }: Subject): { title: string; lines: string[] } {
  const lines = changes.flatMap(({ path, lines }) => [...new Set(lines)].map((line) => lineKey(path, line)));
  return { title: fingerprint(title, KEY_DIGITS), lines };
}
