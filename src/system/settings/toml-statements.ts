import { orNothing } from '../../domain/errors';
import { isMapping } from '../../domain/shape/values';

export type Table = Record<string, unknown>;

/** A header, an assignment, or a line with neither, exactly as it was written. */
export interface Statement {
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

function parsed(text: string): Table | undefined {
  return orNothing(() => parseToml(text));
}

/** The dotted key of a document that holds one. */
function onlyPath(value: unknown): string[] {
  const [entry] = isMapping(value) ? Object.entries(value) : [];
  return entry ? [entry[0], ...onlyPath(entry[1])] : [];
}

function pairOf(text: string, table: string[]): Statement {
  // A quoted key may hold an equals sign too.
  let valueAt = 0;
  let key: Table | undefined;
  do {
    valueAt = text.indexOf('=', valueAt) + 1;
    key = parsed(`${text.slice(0, valueAt)}0`);
  } while (!key && valueAt > 0);
  return { kind: 'pair', text, table, path: [...table, ...onlyPath(key)], valueAt };
}

/** Cuts valid TOML into statements. The parser finds their ends: each is the shortest run of lines that it accepts. */
export function statementsOf(source: string): Statement[] {
  const statements: Statement[] = [];
  let table: string[] = [];
  let text = '';
  for (const line of source.split(/(?<=\n)/)) {
    text += line;
    const content = parsed(text);
    if (!content) continue;
    const isHeader = text.trimStart().startsWith('[');
    if (isHeader) table = onlyPath(content);
    if (isHeader) statements.push({ kind: 'header', text, table, path: table, valueAt: 0 });
    else if (Object.keys(content).length > 0) statements.push(pairOf(text, table));
    else statements.push({ kind: 'filler', text, table, path: [], valueAt: 0 });
    text = '';
  }
  return statements;
}
