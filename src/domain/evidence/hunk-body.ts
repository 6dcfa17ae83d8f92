import type { Hunk, HunkRow, Sign } from './patch';

const HEADER = /^@@ *-(\d+)(?:,(\d+))? +\+(\d+)(?:,(\d+))?/;

/** Whether a `---`, `+++` and `@@` line start here. */
export function isFileHeader(lines: string[], at: number): boolean {
  return !!lines[at]?.startsWith('--- ') && !!lines[at + 1]?.startsWith('+++ ') && !!lines[at + 2]?.startsWith('@@');
}

function isBlank(line: string | undefined): boolean {
  return line === '' || line === '\r';
}

function isBody(line: string | undefined): line is string {
  return line !== undefined && (isBlank(line) || ' -+\\'.includes(line.charAt(0)));
}

/** The `-- ` line that opens a mail's signature. Editors and mail programs often trim its space. */
export function isSignatureMark(line: string | undefined): boolean {
  return /^-- ?\r?$/.test(line ?? '');
}

/** The mark and version number that close a mail from `git format-patch`. */
function isGitSignature(lines: string[], at: number): boolean {
  return isSignatureMark(lines[at]) && /^\d+\.\d+/.test(lines[at + 1] ?? '');
}

/** Whether a header has words where its numbers belong, as in `@@ def b():`. Dots or `-x,y +x,y` name no place. */
export function hasAnchor(header: string): boolean {
  return !HEADER.test(header) && header.split(/[@\s]+/).some((word) => !/^([-+]\w(,\w)?|[-+.…,?\d]*)$/.test(word));
}

/**
 * Whether the lines from `end` are more of a hunk whose counts are too low, as agents write them.
 * Otherwise they are a signature or other trailing text, which git ignores too.
 */
function goesOn(lines: string[], end: number): boolean {
  let stop = end;
  while (isBody(lines[stop]) && !isFileHeader(lines, stop)) stop++;
  const rest = lines.slice(end, stop).filter((line) => line.trim() !== '');
  const endsInProse = stop < lines.length && !/^(@@|diff |--- )/.test(lines[stop] ?? '');
  if (isSignatureMark(rest[0]) || /^-{3,}\r?$/.test(rest[0] ?? '')) {
    return !endsInProse && (rest.length > 1 || !!lines[stop]?.startsWith('@@'));
  }
  return isBlank(lines[end]) ? rest.some((line) => line[0] !== ' ') : rest.length > 0;
}

/** Where the body ends if the header's counts are right; undefined if they are not. */
function countedEnd(lines: string[], from: number, inGit: boolean): number | undefined {
  const header = HEADER.exec(lines[from - 1] ?? '');
  if (!header) return undefined;
  let [olds, news, at, sawContext] = [Number(header[2] ?? 1), Number(header[4] ?? 1), from, false];
  for (; olds > 0 || news > 0 || lines[at]?.startsWith('\\'); at++) {
    const line = lines[at];
    // Counts that are one too high would swallow the next file's headers as a removed and an added line.
    if (!isBody(line) || (sawContext && !inGit && isFileHeader(lines, at))) return undefined;
    if (line[0] === '\\') continue;
    if (line[0] !== '+') olds--;
    if (line[0] !== '-') news--;
    sawContext ||= line[0] !== '+' && line[0] !== '-';
  }
  return olds < 0 || news < 0 || goesOn(lines, at) ? undefined : at;
}

/** `end` is the index after the last line of the hunk whose `@@` line is at `header`. */
export function extentOfHunk(lines: string[], header: number, inGit: boolean): { end: number; isCounted: boolean } {
  const counted = countedEnd(lines, header + 1, inGit);
  if (counted !== undefined) return { end: counted, isCounted: true };
  let end = header + 1;
  while (isBody(lines[end]) && !isFileHeader(lines, end) && !isGitSignature(lines, end)) end++;
  while (isBlank(lines[end - 1])) end--;
  return { end, isCounted: false };
}

export function readHunk(lines: string[], header: number, end: number): Hunk {
  const rows: HunkRow[] = [];
  for (const line of lines.slice(header + 1, end)) {
    const last = rows.at(-1);
    if (isBlank(line)) rows.push({ sign: ' ', text: `${line}\n` });
    else if (line[0] !== '\\') rows.push({ sign: line[0] as Sign, text: `${line.slice(1)}\n` });
    else if (last?.text.endsWith('\n')) last.text = last.text.slice(0, -1);
  }
  const stated = HEADER.exec(lines[header] ?? '');
  // A side with no lines names the line before it.
  const indexOf = (start: string | undefined, other: Sign): number | undefined =>
    start === undefined ? undefined : Math.max(0, Number(start) - (rows.some((row) => row.sign !== other) ? 1 : 0));
  return { oldAt: indexOf(stated?.[1], '+'), newAt: indexOf(stated?.[3], '-'), rows };
}
