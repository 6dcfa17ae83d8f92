import { orNothing } from '../../domain/errors';
import { same } from '../../domain/hash';
import { isMapping } from '../../domain/shape/values';
import { parseToml, type Statement, statementsOf, type Table } from './toml-statements';
import { keyText, valueText, withItem, withoutItem, withTomlValue } from './toml-values';

// TOML libraries write a file afresh and lose its comments. This one changes only the statements that differ.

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

function editedValue(text: string, value: unknown, newline: string): string {
  const old = parseToml(`v =${text}`).v;
  if (!isStrings(old) || !isStrings(value)) return withTomlValue(text, value);
  const fewer = old.filter((item) => !value.includes(item)).reduce(withoutItem, text);
  const more = value.filter((item) => !old.includes(item)).reduce((list, item) => withItem(list, item, newline), fewer);
  return same(parseToml(`v =${more}`).v, value) ? more : withTomlValue(text, value);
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
  const holder = statements.find((each) => each.kind === 'pair' && startsWith(path, each.path));
  const value = valueAt(wanted, holder?.path ?? path);
  if (value === undefined) return without(statements, path);
  if (!holder) return withNew(statements, path, value, newline);
  const [key, old] = [holder.text.slice(0, holder.valueAt), holder.text.slice(holder.valueAt)];
  holder.text = key + editedValue(old, value, newline);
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
