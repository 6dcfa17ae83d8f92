import { resolve } from 'node:path';
import { structuredPatch } from 'diff';
import type { DialogContent, Question } from '../../../schemas/dialog';
import { LIMITS } from '../../../schemas/limits';
import { orNothing } from '../../domain/errors';
import { mappingsIn, textIn } from '../../domain/shape/values';
import { decodeText } from '../../system/decode-text';
import { readWorkFile } from '../../system/work-files';
import type { Payload } from '../client';

export type FileChange = NonNullable<DialogContent['files']>[number];

const MOST_EDITS = 2000;

export function questionsIn(value: unknown): Question[] {
  return mappingsIn(value).map(({ question, header, multiSelect, options }) => ({
    question: textIn(question),
    header: textIn(header),
    multiSelect: multiSelect === true,
    options: mappingsIn(options).map(({ label, description }) => ({
      label: textIn(label),
      description: textIn(description),
    })),
  }));
}

/** Every key of a tool's input but those that are `shown` in another way. */
export function detailsOf(input: Payload, shown: string[] = []): DialogContent['details'] {
  const rest = Object.entries(input).filter(([name]) => !shown.includes(name));
  return rest.map(([name, value]) => ({
    name,
    value: typeof value === 'string' ? value : JSON.stringify(value, null, 2),
  }));
}

/** A change from one text to another. Where they differ too much to compare, all lines are shown as replaced. */
export function changeOf(cwd: string, path: string, before: string, after: string, context = 3): FileChange {
  const { hunks } = structuredPatch('', '', before, after, '', '', { context, maxEditLength: MOST_EDITS }) ?? {};
  const marked = (sign: string, text: string): string[] =>
    text === ''
      ? []
      : text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => sign + line);
  const all = [marked('-', before), marked('+', after)] as const;
  const shown = hunks ?? [
    { oldStart: 1, oldLines: all[0].length, newStart: 1, newLines: all[1].length, lines: all.flat() },
  ];
  const lines = shown.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
  return { path: resolve(cwd, path), diff: `${lines.join('\n')}\n` };
}

/** The text that writing a whole file would replace; nothing where the file is there and cannot be shown. */
export function presentText(cwd: string, path: string): string | undefined {
  const found = readWorkFile(resolve(cwd, path));
  if (found.kind === 'missing') return '';
  return found.kind === 'file' && found.bytes.length <= LIMITS.inputBytes
    ? orNothing(() => decodeText(found.bytes))
    : undefined;
}
