import * as yaml from 'yaml';
import { unwrapped } from './read-yaml';

/** A key or a list item: the way to it from the top of the record, and the line that it starts on. */
interface Entry {
  path: unknown[];
  line: number;
}

/** One line of comment, without its `#` or `//`, and the path of the entry that it is about. The last have none. */
export interface Comment {
  text: string;
  path: unknown[] | undefined;
}

/** A list item is known by one of these, so that its comment follows it when the list changes. */
const NAMING_KEYS = ['id', 'key', 'path', 'text'];

function itemName(item: unknown): unknown {
  if (yaml.isMap(item)) return NAMING_KEYS.map((key) => item.get(key)).find(Boolean);
  return yaml.isScalar(item) ? item.value : undefined;
}

/** The entries and the `#` comments of a YAML or JSON text, each in the order of their lines. */
function outline(text: string): { entries: Entry[]; comments: Map<number, string> } {
  const lines = new yaml.LineCounter();
  const lineAt = (offset: number): number => lines.linePos(offset).line - 1;
  const entries: Entry[] = [];
  const walk = (node: unknown, parent: unknown[]): void => {
    for (const [index, item] of yaml.isCollection(node) ? node.items.entries() : []) {
      const [start, value] = yaml.isPair(item) ? [item.key, item.value] : [item, item];
      const path = [...parent, itemName(start) ?? index];
      if (yaml.isNode(start) && start.range) entries.push({ path, line: lineAt(start.range[0]) });
      walk(value, path);
    }
  };
  for (const { contents } of yaml.parseAllDocuments(text, { lineCounter: lines, uniqueKeys: false }))
    walk(contents, []);
  const comments = new Map<number, string>();
  let [offset, isScalar] = [0, false];
  for (const lexeme of new yaml.Lexer().lex(text)) {
    if (lexeme[0] === '#' && !isScalar) comments.set(lineAt(offset), lexeme.slice(1));
    // The lexer adds markers of its own, which take no room in the text.
    if (text.startsWith(lexeme, offset)) offset += lexeme.length;
    isScalar = lexeme === yaml.CST.SCALAR;
  }
  return { entries, comments };
}

/** A comment is about the entry on its own line, or else the next one below it. */
export function readComments(text: string): Comment[] {
  const plain = unwrapped(text);
  const { entries, comments } = outline(plain);
  const plainLines = plain.split('\n');
  let next = 0;
  return text.split(text.includes('\n') ? '\n' : '\r').flatMap((line, at) => {
    while ((entries[next]?.line ?? at) < at) next++;
    const comment = comments.get(at) ?? (plainLines[at] === '' ? /^\s*\/\/(.*)/s.exec(line)?.[1] : undefined);
    // Some readers take a control character for the end of the comment.
    const oneLine = comment?.replace(/[\0-\x08\n-\x1f\x7f-\x9f\u2028\u2029\ufeff]/g, ' ').trimEnd();
    return oneLine === undefined ? [] : [{ text: oneLine, path: entries[next]?.path }];
  });
}

/**
 * Puts the comments of earlier versions into a record that we wrote, each on a line of its own above its entry. Where
 * that entry is gone, it goes above the nearest one that contained it. A comment that several versions share comes once.
 */
export function withComments(text: string, versions: Comment[][], marker: '#' | '//'): string {
  const lines = text.split('\n');
  const lineByPath = new Map(outline(text).entries.map(({ path, line }) => [JSON.stringify(path), line]));
  const lineOf = (path: unknown[]): number =>
    path.length === 0 ? 0 : (lineByPath.get(JSON.stringify(path)) ?? lineOf(path.slice(0, -1)));
  const above = lines.map((): string[] => []);
  for (const comments of versions) {
    const known = above.map((texts) => new Set(texts));
    for (const comment of comments) {
      const at = comment.path ? lineOf(comment.path) : lines.length - 1;
      if (!known[at]?.has(comment.text)) above[at]?.push(comment.text);
    }
  }
  const commented = (line: string, at: number): string[] => {
    const indent = ' '.repeat(line.length - line.trimStart().length);
    return [...(above[at] ?? []).map((comment) => indent + marker + comment), line];
  };
  return lines.flatMap(commented).join('\n');
}
