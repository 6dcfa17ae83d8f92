import { BOM } from './file-text';
import { extentOfHunk, hasAnchor, isFileHeader, isSignatureMark, readHunk } from './hunk-body';
import { arePrefixed, gitNames, headerName, unquoted } from './names';
import { type Flaw, OTHER_FORMS, type Patch } from './patch';

const UNIFIED = `Send a unified diff, as \`git diff\` prints it, or ${OTHER_FORMS}.`;
const IN_NOTE = 'Leave that file out of the diff, and describe the change in the note.';
const EXTENDED = /^(new file mode|deleted file mode|old mode|new mode|index|(?:rename|copy) (?:from|to)) (.+)$/s;

/**
 * Reads any text as a diff. It never throws: what is wrong with the whole text comes back as `flaws`. The `diff`
 * package's parser refuses wrong counts, which agents often write, and drops a bare `@@` hunk without an error.
 */
export function parseDiff(text: string): { patches: Patch[]; flaws: Flaw[] } {
  const lines = cleanLines(text);
  const refuse = (message: string): { patches: Patch[]; flaws: Flaw[] } => ({
    patches: [],
    flaws: [{ message, mend: UNIFIED }],
  });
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
    } else if (
      current?.hunks.length &&
      !isCounted &&
      /^[-+]/.test(line) &&
      !isSignatureMark(line) &&
      current.flaws.length === 0
    ) {
      current.flaws.push(strayLine(at));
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
