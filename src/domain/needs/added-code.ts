import { type DiffLine, diffLines } from '../evidence/stored';
import { downSteps, type Finding, isReverseSql, type Passage } from './sql';

export const PROSE_FILE =
  /\.(?:md|mdx|markdown|txt|rst|adoc|asciidoc|org|tex|rdoc)$|\/(?:readme|changelog|changes|license|notice|authors)$/i;
export const SQL_FILE = /\.(?:sql|psql|pgsql|mysql|ddl|cql)$/i;
const INTERFACE_FILE = /\.(?:[jt]sx|vue|svelte|html?|erb|hbs|twig|blade\.php)$/i;
const HASH_FILE =
  /\.(?:py|rb|rake|sh|bash|zsh|ya?ml|toml|pl|r|exs?|ini|conf|cfg|mk)$|\/(?:makefile|dockerfile|[^./]+)$/i;

// Strings come first in each pattern, so that a comment marker inside one is left alone.
// An escaped quote opens no string, or a line full of them would take quadratic time.
const STRING = /(?<!\\)(?:"(?:[^"\\\n]|\\.){0,500}"|'(?:[^'\\\n]|\\.){0,500}'|`[^`\n]*`)/.source;
/** SQL's own comment, alone on a line of a longer string, counts in every language. */
const WHOLE_LINE = /^[ \t]*(?:--(?![a-z-]+[= ]["']|[a-z-]+(?: \\)?$)|#|\/\/).*/.source;
const BLOCK_MIDDLE = /^[ \t]*\*(?: .*|$)/.source;

function commentPattern(path: string): string {
  if (SQL_FILE.test(path)) return /--.*|\/\*/.source;
  if (HASH_FILE.test(path)) return /(?<=\s)#.*|^=begin/.source;
  return `${BLOCK_MIDDLE}|${/(?<!:)\/\/.*|(?<=\s)# .*|\/\*|<!--/.source}`;
}

const blanked = (text: string): string => text.replace(/[^\n]+/g, (line) => ' '.repeat(line.length));

/** Blanks the comments, and keeps each line in its place. `unclosed` is what a block with no end in sight counts as. */
function withoutComments(text: string, path: string, unclosed: 'code' | 'comment'): string {
  const pieces = new RegExp(`(${STRING})|${WHOLE_LINE}|${commentPattern(path)}`, 'gm');
  const closers: Record<string, string | undefined> = { '/*': '*/', '<!--': '-->', '=begin': '\n=end' };
  let code = '';
  let done = 0;
  for (let piece = pieces.exec(text); piece; piece = pieces.exec(text)) {
    if (piece[1] !== undefined) continue;
    const closer = closers[piece[0]];
    const close = closer ? text.indexOf(closer, pieces.lastIndex) : -1;
    if (closer && close !== -1) pieces.lastIndex = close + closer.length;
    else if (closer && unclosed === 'comment') pieces.lastIndex = text.length;
    else closers[piece[0]] = undefined;
    code += text.slice(done, piece.index) + blanked(text.slice(piece.index, pieces.lastIndex));
    done = pieces.lastIndex;
  }
  return code + text.slice(done);
}

export interface Hunk {
  /** Counted from 0 in the old file; 0 too where the diff does not say. */
  start: number;
  lines: DiffLine[];
}

export function hunksOf(diff: string): Hunk[] {
  const hunks: Hunk[] = [{ start: 0, lines: [] }];
  for (const line of diffLines(diff)) {
    if (line.kind === 'hunk') {
      const [, first = '1', count] = /^@@ -(\d+)(?:,(\d+))?/.exec(line.text) ?? [];
      hunks.push({ start: Math.max(0, Number(first) - (count === '0' ? 0 : 1)), lines: [] });
    } else if (line.kind !== 'header' && line.kind !== 'note') hunks.at(-1)?.lines.push(line);
  }
  return hunks.filter(({ lines }) => lines.length > 0);
}

/** The hunks as one, with all the rest of the old file as its context. */
export function wholeFile(hunks: Hunk[], before: string): Hunk {
  const old = before.split(/\r?\n/);
  const lines: DiffLine[] = [];
  let at = 0;
  const keepUpTo = (end: number): void => {
    for (; at < Math.min(end, old.length); at++) lines.push({ kind: 'context', text: old[at] ?? '' });
  };
  for (const hunk of hunks) {
    keepUpTo(hunk.start);
    for (const line of hunk.lines) {
      lines.push(line);
      if (line.kind !== 'added') at++;
    }
  }
  keepUpTo(old.length);
  return { start: 0, lines };
}

export interface Search extends Pick<Passage, 'isTranslation' | 'inMigration'> {
  path: string;
  find(passage: Passage): Iterable<Finding>;
  skipsDownSteps?: boolean;
}

/** What is found in the old or the new side of a hunk, by the line on which it starts. */
function findingsIn({ lines }: Hunk, side: 'removed' | 'added', search: Search): Map<DiffLine, string> {
  const { path, find, skipsDownSteps, ...about } = search;
  const own = lines.filter(({ kind }) => kind === side || kind === 'context');
  const written = own.map(({ text }) => text);
  // An unclosed comment counts as a comment before the change and as code after it, which errs towards a finding.
  const text = withoutComments(written.join('\n'), path, side === 'removed' ? 'comment' : 'code');
  const language = SQL_FILE.test(path) ? 'sql' : 'code';
  const passage: Passage = { text, language, isInterface: INTERFACE_FILE.test(path), ...about };
  const findings = [...find(passage)].sort((a, b) => a.index - b.index);
  const isDown = skipsDownSteps && findings.length > 0 ? downSteps(written, text.split('\n')) : [];
  const found = new Map<DiffLine, string>();
  let at = -1;
  let end = 0;
  for (const { name, index } of findings) {
    while (end <= index) end += (written[++at]?.length ?? 0) + 1;
    const line = own[at];
    const isSkipped = isDown[at] || (skipsDownSteps && isReverseSql(text, index));
    if (line && !isSkipped && !found.has(line)) found.set(line, name);
  }
  return found;
}

/** The first finding that the hunks make active: by adding it, or by taking away a comment mark or a WHERE around it. */
export function firstAdded(hunks: Hunk[], search: Search): string | undefined {
  for (const hunk of hunks) {
    const after = findingsIn(hunk, 'added', search);
    const before = after.size > 0 ? findingsIn(hunk, 'removed', search) : after;
    for (const [line, name] of after) if (!before.has(line)) return name;
  }
  return undefined;
}
