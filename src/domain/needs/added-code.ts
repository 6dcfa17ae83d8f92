import type { Passage } from './sql';

const PROSE_FILE =
  /\.(?:md|mdx|markdown|txt|rst|adoc|asciidoc|org|tex|rdoc|po)$|\/(?:readme|changelog|changes|license|notice|authors)$/i;
const SQL_FILE = /\.(?:sql|psql|pgsql|mysql|ddl|cql)$/i;
const HASH_FILE =
  /\.(?:py|rb|rake|sh|bash|zsh|ya?ml|toml|pl|r|exs?|ini|conf|cfg|mk)$|\/(?:makefile|dockerfile|[^./]+)$/i;

// Strings come first in each pattern, so that a comment marker inside one is left alone.
// An escaped quote opens no string, or a line full of them would take quadratic time.
const STRING = /(?<!\\)(?:"(?:[^"\\\n]|\\.){0,500}"|'(?:[^'\\\n]|\\.){0,500}'|`[^`\n]*`)/.source;
/** SQL's own comment, alone on a line of a longer string, counts in every language. */
const WHOLE_LINE = /^[ \t]*(?:--(?![a-z-]+[= ]["'])|#|\/\/).*/.source;
const BLOCK_MIDDLE = /^[ \t]*\*(?: .*|$)/.source;

function commentPattern(path: string): string {
  if (SQL_FILE.test(path)) return /--.*|\/\*/.source;
  if (HASH_FILE.test(path)) return /(?<=\s)#.*/.source;
  return `${BLOCK_MIDDLE}|${/(?<!:)\/\/.*|(?<=\s)# .*|\/\*|<!--/.source}`;
}

function withoutComments(text: string, path: string): string {
  const pieces = new RegExp(`(${STRING})|${WHOLE_LINE}|${commentPattern(path)}`, 'gm');
  const closers = new Map([
    ['/*', '*/'],
    ['<!--', '-->'],
  ]);
  let code = '';
  let done = 0;
  for (let piece = pieces.exec(text); piece; piece = pieces.exec(text)) {
    if (piece[1] !== undefined) continue;
    const closer = closers.get(piece[0]);
    const close = closer ? text.indexOf(closer, pieces.lastIndex) : -1;
    // A block that is closed outside the added lines must not hide the hunks that follow it.
    if (closer && close !== -1) pieces.lastIndex = close + closer.length;
    else closers.delete(piece[0]);
    code += `${text.slice(done, piece.index)} `;
    done = pieces.lastIndex;
  }
  return code + text.slice(done);
}

/** What a diff adds to a file, less its comments. A prose file adds no code. */
export function addedCode(path: string, addedLines: string[]): Passage {
  const text = addedLines.join('\n');
  const mayHoldSql = !PROSE_FILE.test(path) && /drop|truncate|delete|table/i.test(text);
  return { text: mayHoldSql ? withoutComments(text, path) : '', language: SQL_FILE.test(path) ? 'sql' : 'code' };
}
