import { relative, resolve } from 'node:path';
import { structuredPatch } from 'diff';
import type { DialogContent, Question } from '../../../schemas/dialog';
import { LIMITS } from '../../../schemas/limits';
import { orNothing } from '../../domain/errors';
import { mappingsIn, textIn } from '../../domain/shape/values';
import { decodeText } from '../../system/files/read';
import { readWorkFile, realFileOf, realPathOf } from '../../system/files/work-files';
import type { Payload } from '../client';

export type FileChange = NonNullable<DialogContent['files']>[number];

const MOST_EDITS = 2000;

export function questionsIn(value: unknown): Question[] {
  return mappingsIn(value).map(({ question, header, multiSelect, options }) => ({
    question: textIn(question),
    header: textIn(header),
    multiSelect: multiSelect === true,
    options: mappingsIn(options).map(({ label, description, preview }) => ({
      label: textIn(label),
      description: textIn(description),
      ...(textIn(preview) !== '' && { preview: textIn(preview) }),
    })),
  }));
}

/** Every key of a tool's input but those that are `shown` in another way. */
export function detailsOf(input: Payload, shown: string[] = []): { name: string; value: string }[] {
  const rest = Object.entries(input).filter(([name]) => !shown.includes(name));
  return rest.map(([name, value]) => ({
    name,
    value: typeof value === 'string' ? value : JSON.stringify(value, null, 2),
  }));
}

/** A file with its diff, and with the file that a symbolic link makes it stand for. */
export function fileWith(cwd: string, name: string, diff: string): FileChange {
  const path = resolve(cwd, name);
  const real = realFileOf(path)?.path ?? path;
  // The folder itself may be reached by a link, as /tmp is on macOS.
  const isItself = real === path || real === resolve(realPathOf(cwd), relative(cwd, path));
  return { path, diff, ...(!isItself && { leadsTo: real }) };
}

/** A change from one text to another. Where they differ too much to compare, all lines are shown as replaced. */
export function changeOf(cwd: string, path: string, before: string, after: string, context = 3): FileChange {
  const { hunks } = structuredPatch('', '', before, after, '', '', { context, maxEditLength: MOST_EDITS }) ?? {};
  const marked = (sign: string, text: string): string[] =>
    (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map((line) => sign + line.replace(/\n$/, ''));
  const all = [marked('-', before), marked('+', after)] as const;
  const shown = hunks ?? [
    { oldStart: 1, oldLines: all[0].length, newStart: 1, newLines: all[1].length, lines: all.flat() },
  ];
  const lines = shown.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
  return fileWith(cwd, path, `${lines.join('\n')}\n`);
}

export interface Replacement {
  old: string;
  replacement: string;
  isEverywhere: boolean;
}

/** The text after each replacement in turn; nothing where one of them has no place, or no single one. */
function replaced(text: string, replacements: readonly Replacement[], isCrlf = false): string | undefined {
  const asInFile = (given: string): string => (isCrlf ? given.replace(/\r?\n/g, '\r\n') : given);
  let result = text;
  for (const each of replacements) {
    const [old, replacement] = [asInFile(each.old), asInFile(each.replacement)];
    // An empty `old` has a place only in a new file.
    const parts = old === '' ? (result === '' ? ['', ''] : []) : result.split(old);
    if (parts.length < 2 || (parts.length > 2 && !each.isEverywhere)) return undefined;
    if ((parts.length - 1) * replacement.length > LIMITS.inputBytes) return undefined;
    result = parts.join(replacement);
  }
  return result;
}

/**
 * Replacements as they would change the file: its own lines, with their numbers and neighbours. Where that cannot be
 * worked out, the texts are shown as they were given, under a heading that says so.
 */
export function editOf(cwd: string, path: string, replacements: readonly Replacement[]): FileChange {
  const before = presentText(cwd, path);
  if (before !== undefined) {
    // A model writes LF. In a file of CRLF its text is matched, and written, with the file's own line ends.
    const isCrlf = 2 * before.split('\r\n').length > before.split('\n').length + 1;
    const after = replaced(before, replacements, isCrlf) ?? replaced(before, replacements);
    if (after !== undefined) return changeOf(cwd, path, before, after);
  }
  const hunks = replacements.map(({ old, replacement, isEverywhere }) => {
    const { diff } = changeOf(cwd, path, `${old}\n`, `${replacement}\n`, Number.MAX_SAFE_INTEGER);
    const heading = `@@ its place in the file is not known${isEverywhere ? '; every match is replaced' : ''} @@`;
    return heading + diff.slice(diff.indexOf('\n'));
  });
  return fileWith(cwd, path, hunks.join(''));
}

/** The text that writing a whole file would replace; nothing where the file is there and cannot be shown. */
export function presentText(cwd: string, path: string): string | undefined {
  const found = readWorkFile(resolve(cwd, path));
  if (found.kind === 'missing') return '';
  if (found.kind !== 'file' || found.bytes.length > LIMITS.inputBytes) return undefined;
  return orNothing(() => decodeText(found.bytes));
}
