import { orNothing } from '../../domain/errors';
import { same } from '../../domain/hash';
import { isMapping } from '../../domain/shape/values';

// TOML libraries write a file afresh and lose its comments. These edits change only the statements that differ.

export type Table = Record<string, unknown>;

/** A header, an assignment, or a line with neither, exactly as it was written. */
interface Statement {
  kind: 'header' | 'pair' | 'filler';
  text: string;
  /** The table that it opens or lies in. */
  table: string[];
  /** That table, followed by an assignment's own key. */
  path: string[];
  /** Where an assignment's value begins in `text`. */
  valueAt: number;
}

/** As plain JSON values, so that two readings can be compared. */
export function parseToml(text: string): Table {
  const { parse } = require('smol-toml') as typeof import('smol-toml');
  const plain = (_: string, value: unknown): unknown => (typeof value === 'bigint' ? Number(value) : value);
  return JSON.parse(JSON.stringify(parse(text, { integersAsBigInt: 'asNeeded' }), plain));
}

/** The dotted key of a document that has only one. */
function onlyPath(value: unknown): string[] {
  const [entry] = isMapping(value) ? Object.entries(value) : [];
  return entry ? [entry[0], ...onlyPath(entry[1])] : [];
}

function pairOf(text: string, table: string[]): Statement {
  // A quoted key may contain an equals sign too.
  const valueAt = tokensOf(text).find((token) => token.text === '=')?.end ?? 0;
  const key = parseToml(`${text.slice(0, valueAt)}0`);
  return { kind: 'pair', text, table, path: [...table, ...onlyPath(key)], valueAt };
}

/** Cuts valid TOML into statements. The parser finds their ends: each is the shortest run of lines that it accepts. */
function statementsOf(source: string): Statement[] {
  const statements: Statement[] = [];
  let table: string[] = [];
  let text = '';
  for (const line of source.split(/(?<=\n)/)) {
    text += line;
    const content = orNothing(() => parseToml(text));
    if (!content) continue;
    if (text.trimStart().startsWith('[')) {
      table = onlyPath(content);
      statements.push({ kind: 'header', text, table, path: table, valueAt: 0 });
    } else if (Object.keys(content).length > 0) statements.push(pairOf(text, table));
    else statements.push({ kind: 'filler', text, table, path: [], valueAt: 0 });
    text = '';
  }
  return statements;
}

const STRING = String.raw`"""[^]*?"""|'''[^]*?'''|"(?:[^"\\]|\\.)*"|'[^']*'`;
const TOKEN = new RegExp(`${STRING}|#.*|\\S`, 'g');

interface Token {
  text: string;
  start: number;
  end: number;
}

function keyText(path: string[]): string {
  return path.map((key) => (/^[\w-]+$/.test(key) ? key : valueText(key))).join('.');
}

/** A value on one line. JSON's strings are TOML's too, but for the one control character that JSON leaves bare. */
function valueText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(valueText).join(', ')}]`;
  if (!isMapping(value)) return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
  const pairs = Object.entries(value).map(([key, item]) => `${keyText([key])} = ${valueText(item)}`);
  return `{ ${pairs.join(', ')} }`;
}

function tokensOf(text: string): Token[] {
  const found = [...text.matchAll(TOKEN)].filter(([token]) => !token.startsWith('#'));
  return found.map(({ 0: token, index }) => ({ text: token, start: index, end: index + token.length }));
}

/** Adds a string to the end of a list, in the list's own layout. */
function withItem(text: string, item: string, newline: string): string {
  const [last, close] = tokensOf(text).slice(-2) as [Token, Token];
  const isOpen = last.text === '[' || last.text === ',';
  const [head, gap] = [text.slice(0, last.end) + (isOpen ? '' : ','), text.slice(last.end, close.start)];
  const entry = valueText(item) + (last.text === ',' ? ',' : '');
  if (!gap.includes('\n')) return head + (last.text === '[' ? '' : ' ') + entry + text.slice(last.end);
  const lineStart = last.end + gap.lastIndexOf('\n') + 1;
  const indent = /\n([ \t]*)["']/.exec(text)?.[1] ?? '  ';
  return head + text.slice(last.end, lineStart) + indent + entry + newline + text.slice(lineStart);
}

/** Takes a string out of a list, with its comma, and with its line if nothing else is on it. */
function withoutItem(text: string, item: string): string {
  const tokens = tokensOf(text);
  const index = tokens.findIndex((token) => /^["']/.test(token.text) && parseToml(`v = ${token.text}`).v === item);
  const [before, token, after] = tokens.slice(index - 1, index + 2);
  if (!before || !token || !after) return text;
  const isLast = after.text !== ',';
  let head = text.slice(0, token.start);
  const tail = text.slice(isLast ? token.end : after.end);
  if (isLast && before.text === ',') head = head.slice(0, before.start) + head.slice(before.end);
  if (!/\n[ \t]*$/.test(head)) return before.text === '[' ? head + tail.replace(/^ +/, '') : head.trimEnd() + tail;
  const lineEnd = /^[ \t]*\r?\n/;
  return lineEnd.test(tail) ? head.replace(/[ \t]*$/, '') + tail.replace(lineEnd, '') : head + tail.trimStart();
}

export function valueAt(root: unknown, path: readonly string[]): unknown {
  return path.reduce((value, key) => (isMapping(value) ? value[key] : undefined), root);
}

function startsWith(path: string[], prefix: string[]): boolean {
  return prefix.every((key, index) => path[index] === key);
}

function pathsThatDiffer(old: unknown, wanted: unknown, path: string[]): string[][] {
  if (!isMapping(wanted)) return same(old, wanted) ? [] : [path];
  const table = isMapping(old) ? old : {};
  return Object.keys({ ...wanted, ...table }).flatMap((key) =>
    pathsThatDiffer(table[key], wanted[key], [...path, key]),
  );
}

function joined(statements: Statement[]): string {
  return statements.map(({ text }) => text).join('');
}

function isStrings(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

/** `text` is all that follows the equals sign. A list of strings keeps its layout, and a comment after any value stays. */
function editedValue(text: string, value: unknown, newline: string): string {
  const old = parseToml(`v =${text}`).v;
  if (isStrings(old) && isStrings(value)) {
    let list = old.filter((item) => !value.includes(item)).reduce(withoutItem, text);
    for (const item of value) if (!old.includes(item)) list = withItem(list, item, newline);
    if (same(parseToml(`v =${list}`).v, value)) return list;
  }
  const tokens = tokensOf(text);
  return text.slice(0, tokens[0]?.start) + valueText(value) + text.slice(tokens.at(-1)?.end);
}

function without(statements: Statement[], path: string[]): string {
  const goes = (statement?: Statement): boolean => statement !== undefined && startsWith(statement.path, path);
  const isGapAbove = ({ text }: Statement, next?: Statement): boolean =>
    text.trim() === '' && next?.kind === 'header' && goes(next);
  return joined(statements.filter((each, index) => !goes(each) && !isGapAbove(each, statements[index + 1])));
}

function withNew(statements: Statement[], path: string[], value: unknown, newline: string): string {
  const parent = path.slice(0, -1);
  const line = (table: string[]): string => `${keyText(path.slice(table.length))} = ${valueText(value)}${newline}`;
  // Beside its siblings, whether they stand under the table's header or are dotted keys further up.
  const index = statements.findLastIndex((each) => startsWith(each.path, parent) && startsWith(parent, each.table));
  const sibling = statements[index];
  if (sibling) return joined(statements.toSpliced(index + 1, 0, { ...sibling, text: line(sibling.table) }));
  const text = joined(statements);
  return `${text}${text && newline}[${keyText(parent)}]${newline}${line(parent)}`;
}

function withChange(text: string, path: string[], wanted: Table, newline: string): string {
  const statements = statementsOf(text);
  const pair = statements.find((each) => each.kind === 'pair' && startsWith(path, each.path));
  const value = valueAt(wanted, pair?.path ?? path);
  if (value === undefined) return without(statements, path);
  if (!pair) return withNew(statements, path, value, newline);
  const [key, old] = [pair.text.slice(0, pair.valueAt), pair.text.slice(pair.valueAt)];
  pair.text = key + editedValue(old, value, newline);
  return joined(statements);
}

/** The text, changed so that it reads as `wanted`; nothing where its layout defeats that. */
export function editToml(text: string, wanted: Table): string | undefined {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const whole = text === '' || text.endsWith('\n') ? text : text + newline;
  return orNothing(() => {
    const paths = pathsThatDiffer(parseToml(whole), wanted, []);
    const edited = paths.reduce((all, path) => withChange(all, path, wanted, newline), whole);
    return same(parseToml(edited), wanted) ? edited : undefined;
  });
}
