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

/** The `-- ` line and version number that close a mail from `git format-patch`. */
function isSignature(lines: string[], at: number): boolean {
  return lines[at] === '-- ' && /^\d+\.\d+/.test(lines[at + 1] ?? '');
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
  let next = at;
  while (lines[next]?.trim() === '') next++;
  const goesOn = isBody(lines[next]) && !isFileHeader(lines, next) && lines[next] !== '-- ';
  const cutShort = lines[next] === '-- ' && isBody(lines[next + 1]);
  return olds < 0 || news < 0 || goesOn || cutShort ? undefined : at;
}

/** The index after the last line of the hunk whose `@@` line is at `header`. */
export function endOfHunk(lines: string[], header: number, inGit: boolean): number {
  const counted = countedEnd(lines, header + 1, inGit);
  if (counted !== undefined) return counted;
  let end = header + 1;
  while (isBody(lines[end]) && !isFileHeader(lines, end) && !isSignature(lines, end)) end++;
  while (isBlank(lines[end - 1])) end--;
  return end;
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
