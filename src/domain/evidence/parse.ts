import { BOM } from './file-text';
import { type Flaw, type Hunk, type HunkRow, OTHER_FORMS, type Patch, type Sign } from './patch';

type ParsedDiff = { patches: Patch[]; flaws: Flaw[] };

const UNIFIED = `Send a unified diff, as \`git diff\` prints it, or ${OTHER_FORMS}.`;
const IN_NOTE = 'Leave that file out of the diff, and describe the change in the note.';
const EXTENDED = /^(new file mode|deleted file mode|old mode|new mode|index|(?:rename|copy) (?:from|to)) (.+)$/s;

/**
 * Reads any text as a diff. It never throws: what is wrong with the whole text comes back as `flaws`. The `diff`
 * package's parser refuses wrong counts, which agents often write, and drops a bare `@@` hunk without an error.
 */
export function parseDiff(text: string): ParsedDiff {
  const lines = cleanLines(text);
  const refuse = (message: string): ParsedDiff => ({ patches: [], flaws: [{ message, mend: UNIFIED }] });
  if (lines.some((line) => /^\*\*\* (Begin Patch|(Update|Add|Delete) File:)/.test(line))) {
    return refuse('this is the `*** Begin Patch` format, not a unified diff');
  }
  if (lines.some((line) => line.startsWith('@@@ '))) return refuse('this is the combined diff of a merge');
  const patches = readPatches(lines);
  if (patches.length > 0) return { patches, flaws: [] };
  if (text.trim() === '') return refuse('the diff is empty, so it makes no change');
  return refuse('this is prose or other text, not a unified diff: no line starts a hunk with `@@`');
}

/** A diff that was saved with CR alone at its line ends. A shell may have added one last LF. */
export function withLineFeeds(text: string): string {
  return text.trimEnd().includes('\n') ? text : text.replace(/\r\n?/g, '\n');
}

/** Takes off what a terminal or an editor put on the diff itself: colours, a byte-order mark, CRLF on every line. */
function cleanLines(text: string): string[] {
  let plain = withLineFeeds(text.startsWith(BOM) ? text.slice(1) : text);
  if (/(^|\n)\x1b\[[\d;]*m(diff |@@)/.test(plain)) plain = plain.replace(/\x1b\[[\d;]*m/g, '');
  const savedWithCrlf = !/(^|[^\r])\n/.test(plain);
  const lines = plain.split(savedWithCrlf ? '\r\n' : '\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

function readPatches(lines: string[]): Patch[] {
  const patches: Patch[] = [];
  let current: Patch | undefined;
  let inMessage = false;
  // Where a hunk's counts are right, what follows it is no part of it, whatever it starts with.
  let isCounted = false;
  const start = (): Patch => {
    const patch: Patch = { action: 'change', hunks: [], flaws: [] };
    patches.push(patch);
    return patch;
  };
  const unfinished = (): Patch => (current && current.hunks.length === 0 ? current : start());

  for (let at = 0; at < lines.length; at++) {
    const line = (lines[at] ?? '').replace(/\r$/, '');
    if (line.startsWith('diff --git ')) {
      inMessage = false;
      const [oldName, newName] = gitNames(line.slice('diff --git '.length));
      current = Object.assign(start(), { oldName, newName, fromGit: true, prefixed: arePrefixed(oldName, newName) });
    } else if (inMessage || /^From [0-9a-f]{40,64} /.test(line)) {
      inMessage = true;
    } else if (line.startsWith('@@')) {
      current ??= start();
      const extent = extentOfHunk(lines, at, !!current.fromGit);
      if (hasAnchor(line) && current.flaws.length === 0) current.flaws.push(anchoredHeader(at));
      current.hunks.push(readHunk(lines, at, extent.end));
      isCounted = extent.isCounted;
      at = extent.end - 1;
    } else if (line.startsWith('--- ') && lines[at + 1]?.startsWith('+++ ')) {
      current = unfinished();
      readNames(current, line, (lines[at + 1] ?? '').replace(/\r$/, ''));
      if (!isFileHeader(lines, at) && /^[-+ ]/.test(lines[at + 2] ?? '')) current.flaws.push(strayLine(at + 2));
      at++;
    } else if (/^(Binary files .* differ$|GIT binary patch)/.test(line)) {
      const patch = current?.fromGit && current.hunks.length === 0 ? current : start();
      patch.newName ??= line.slice(line.lastIndexOf(' and ') + ' and '.length, -' differ'.length);
      patch.flaws.push({ message: 'a binary change cannot be shown or checked', mend: IN_NOTE });
      current = undefined;
      inMessage = line.startsWith('GIT');
    } else if (EXTENDED.test(line) && (current || /^[a-z ]+ (\d{6}$|"?\/)/.test(line))) {
      current = unfinished();
      readExtended(current, line);
    } else if (!isCounted && /^[-+]/.test(line) && !isSignatureMark(line)) {
      if (current?.hunks.length && current.flaws.length === 0) current.flaws.push(strayLine(at));
    }
  }
  return patches;
}

/** Dropping such a line would show the person less than the asker meant. */
function strayLine(at: number): Flaw {
  return {
    message: `line ${at + 1} of the diff looks like a change, but is outside any hunk`,
    mend: 'Start each hunk with `@@`, and each of its lines with a space, `-` or `+`. Leave out all other text.',
  };
}

function anchoredHeader(at: number): Flaw {
  return {
    message: `the hunk header at line ${at + 1} of the diff has text in place of line numbers, so the hunk could land above that text`,
    mend: 'Write the header as `@@ -LINE,COUNT +LINE,COUNT @@`, or as a bare `@@` with that text among the context lines.',
  };
}

function readNames(patch: Patch, oldLine: string, newLine: string): void {
  if (patch.action === 'rename' || patch.action === 'copy') return;
  const [before, after] = [headerName(oldLine), headerName(newLine)];
  patch.oldName = before.name;
  patch.newName = after.name;
  if (before.name && after.name) patch.prefixed = arePrefixed(before.name, after.name);
  if (before.atEpoch && after.atEpoch) return;
  if (before.name === undefined || before.atEpoch) patch.action = 'create';
  else if (after.name === undefined || after.atEpoch) patch.action = 'delete';
}

function readExtended(patch: Patch, line: string): void {
  const [, key = '', value = ''] = EXTENDED.exec(line) ?? [];
  if (key.startsWith('rename') || key.startsWith('copy')) {
    patch.action = key.startsWith('copy') ? 'copy' : 'rename';
    patch[key.endsWith('from') ? 'oldName' : 'newName'] = unquoted(value);
    patch.prefixed = false;
    return;
  }
  if (/(^| )1[26]0000$/.test(value) && patch.flaws.length === 0) {
    patch.flaws.push({ message: 'the diff changes a symbolic link or a submodule, not a regular file', mend: IN_NOTE });
  }
  const [, before, after] = /^([0-9a-f]{4,})\.\.([0-9a-f]{4,})/.exec(value) ?? [];
  if (key === 'index' && before && after) patch.blobs = { before, after };
  if (key === 'new file mode') patch.action = 'create';
  if (key === 'deleted file mode') patch.action = 'delete';
  if (key === 'new file mode' || key === 'new mode') patch.executable = (Number.parseInt(value, 8) & 0o100) !== 0;
}

const HEADER = /^@@ *-(\d+)(?:,(\d+))? +\+(\d+)(?:,(\d+))?/;

/** Whether a `---`, `+++` and `@@` line start here. */
function isFileHeader(lines: string[], at: number): boolean {
  return !!lines[at]?.startsWith('--- ') && !!lines[at + 1]?.startsWith('+++ ') && !!lines[at + 2]?.startsWith('@@');
}

function isBlank(line: string | undefined): boolean {
  return line === '' || line === '\r';
}

function isBody(line: string | undefined): line is string {
  return line !== undefined && (isBlank(line) || ' -+\\'.includes(line.charAt(0)));
}

/** The `-- ` line that opens a mail's signature. Editors and mail programs often trim its space. */
function isSignatureMark(line: string | undefined): boolean {
  return /^-- ?\r?$/.test(line ?? '');
}

/** Whether a header has words where its numbers belong, as in `@@ def b():`. Dots or `-x,y +x,y` name no place. */
function hasAnchor(header: string): boolean {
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
  // A mail from `git format-patch` closes with the mark and a version number.
  const isGitSignature = (at: number): boolean => isSignatureMark(lines[at]) && /^\d+\.\d+/.test(lines[at + 1] ?? '');
  while (isBody(lines[end]) && !isFileHeader(lines, end) && !isGitSignature(end)) end++;
  while (isBlank(lines[end - 1])) end--;
  return { end, isCounted: false };
}

function readHunk(lines: string[], header: number, end: number): Hunk {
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

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Undoes the C-style quoting of git and GNU diff, whose octal escapes are UTF-8 bytes. */
function unquoted(name: string): string {
  if (name.length < 2 || !name.startsWith('"') || !name.endsWith('"')) return name;
  const bytes = Buffer.from(name.slice(1, -1)).toString('latin1');
  const plain = bytes.replace(/\\([0-7]{3}|.)/gs, (_, code: string) =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
  );
  return Buffer.from(plain, 'latin1').toString();
}

/** Quotes a name only where a header line could not carry it as it is. */
export function headerQuoted(name: string): string {
  if (!/[\x00-\x1f"\\\u2028\u2029]|\s$/.test(name)) return name;
  const octal = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return `"${name.replace(/[\x00-\x1f"\\]/g, octal)}"`;
}

/** The name on a `---` or `+++` line; undefined for `/dev/null`. `diff -N` dates a missing file at the epoch. */
function headerName(line: string): { name: string | undefined; atEpoch: boolean } {
  const [field = '', time = ''] = line.slice(4).split('\t', 2);
  const name = unquoted(line.includes('\t') ? field : field.trim());
  return { name: name === '/dev/null' ? undefined : name, atEpoch: /^(1970-01-01|1969-12-31) \d\d:\d0:00/.test(time) };
}

/** The two names after `diff --git`. Unquoted names may contain spaces, but then the halves are equally long. */
function gitNames(both: string): [string, string] {
  const quote = both.endsWith('"') ? both.lastIndexOf(' "') : -1;
  const middle = (both.length - 1) / 2;
  const cut = quote > 0 ? quote : both[middle] === ' ' ? middle : both.lastIndexOf(' ');
  return [unquoted(both.slice(0, Math.max(cut, 0))), unquoted(both.slice(cut + 1))];
}

/** `a/` and `b/`, or one of git's mnemonic prefixes. */
export const PREFIX = /^[abciow12]\//;

function arePrefixed(oldName: string, newName: string): boolean {
  return PREFIX.test(oldName) && PREFIX.test(newName) && oldName[0] !== newName[0];
}
