import { getNodeValue, type Node, type ParseError, parse, parseTree, printParseErrorCode } from 'jsonc-parser';
import { same } from '../../domain/hash';
import { isMapping } from '../../domain/shape/values';

// jsonc-parser's own `modify` lays the neighbouring lines out afresh and drops comments. These edits touch nothing else.

const OPTIONS = { allowTrailingComma: true };
/** From the end of an item: the comments and space before its comma. */
const TO_COMMA = /^(?:\s|\/\/[^\n]*\n|\/\*(?:(?!\*\/)[\s\S])*\*\/)*,/;

/** JSON that may have comments and trailing commas. */
export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, OPTIONS);
  const [first] = errors;
  if (!first) return value;
  throw new Error(`${printParseErrorCode(first.error)}, line ${text.slice(0, first.offset).split('\n').length}`);
}

const endOf = ({ offset, length }: Node): number => offset + length;
const keyOf = (property: Node): string => property.children?.[0]?.value;
const splice = (text: string, from: number, to: number, put = ''): string => text.slice(0, from) + put + text.slice(to);
const newlineOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');
const stepOf = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}

function commaAfter(text: string, item: Node): number | undefined {
  const gap = TO_COMMA.exec(text.slice(endOf(item)))?.[0];
  return gap === undefined ? undefined : endOf(item) + gap.length - 1;
}

/** On one line where there is no `indent`. */
function render(text: string, value: unknown, indent: string | undefined): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, stepOf(text)).replaceAll('\n', newlineOf(text) + indent);
}

function withItem(text: string, parent: Node, value: unknown, key?: string): string {
  const last = parent.children?.at(-1);
  const closer = endOf(parent) - 1;
  const at = text.slice(0, closer).trimEnd().length;
  const spansLines = text.slice(parent.offset, closer).includes('\n');
  const opensUp = !last && !spansLines && (!parent.parent || text.trim().includes('\n'));
  const outer = indentAt(text, parent.offset);
  const inner = last ? indentAt(text, last.offset) : outer + stepOf(text);
  const indent = spansLines || opensUp ? inner : undefined;
  const lead = indent === undefined ? (last ? ' ' : '') : newlineOf(text) + indent;
  const item = lead + (key === undefined ? '' : `${JSON.stringify(key)}: `) + render(text, value, indent);
  if (opensUp) return splice(text, at, closer, item + newlineOf(text) + outer);
  if (!last) return splice(text, at, at, item);
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${item},`);
  return splice(splice(text, at, at, item), endOf(last), endOf(last), ',');
}

function withoutItem(text: string, parent: Node, item: Node): string {
  const siblings = parent.children ?? [];
  const previous = siblings[siblings.indexOf(item) - 1];
  const [own, earlier] = [commaAfter(text, item), previous && commaAfter(text, previous)];
  const after = (own === undefined ? text : splice(text, own, own + 1)).slice(endOf(item));
  const upTo =
    own === undefined && earlier !== undefined
      ? splice(text.slice(0, item.offset), earlier, earlier + 1)
      : text.slice(0, item.offset);
  const before = upTo.trimEnd();
  const isNowEmpty = before.length === parent.offset + 1 && /^\s*[\]}]/.test(after);
  if (isNowEmpty) return before + after.trimStart();
  // What follows on the item's line must not move up into a comment.
  return /^[ \t]*\r?\n/.test(after) || !upTo.slice(before.length).includes('\n') ? before + after : upTo + after;
}

function nextInObject(text: string, node: Node, wanted: Record<string, unknown>): string | undefined {
  const properties = node.children ?? [];
  // Of a repeated key, the last counts.
  const values = new Map(properties.map((property) => [keyOf(property), property.children?.[1]]));
  const extra = properties.find((property) => wanted[keyOf(property)] === undefined);
  if (extra) return withoutItem(text, node, extra);
  for (const [key, value] of Object.entries(wanted).filter(([, each]) => each !== undefined)) {
    const child = values.get(key);
    const next = child ? nextText(text, child, value) : withItem(text, node, value, key);
    if (next !== undefined) return next;
  }
  return undefined;
}

function nextInList(text: string, node: Node, wanted: unknown[]): string | undefined {
  const items = node.children ?? [];
  const at = items.findIndex((item, index) => index >= wanted.length || !same(getNodeValue(item), wanted[index]));
  const item = items[at];
  if (!item) return items.length < wanted.length ? withItem(text, node, wanted[items.length]) : undefined;
  return items.length > wanted.length ? withoutItem(text, node, item) : nextText(text, item, wanted[at]);
}

/** The text after one more edit; nothing once `node` equals `wanted`. */
function nextText(text: string, node: Node, wanted: unknown): string | undefined {
  if (node.type === 'object' && isMapping(wanted)) return nextInObject(text, node, wanted);
  if (node.type === 'array' && Array.isArray(wanted)) return nextInList(text, node, wanted);
  if (!node.children && node.value === wanted) return undefined;
  const indent = text.trim().includes('\n') ? indentAt(text, node.offset) : undefined;
  return splice(text, node.offset, endOf(node), render(text, wanted, indent));
}

/** Changes only the values that differ. It gives nothing where the result would not read back as `wanted`. */
export function editJson(text: string, wanted: Record<string, unknown>): string | undefined {
  let edited = text.trim() === '' ? '{}\n' : text;
  for (;;) {
    const errors: ParseError[] = [];
    const root = parseTree(edited, errors, OPTIONS);
    if (!root || errors.length > 0) return undefined;
    const next = nextText(edited, root, wanted);
    if (next === undefined) return same(getNodeValue(root), wanted) ? edited : undefined;
    if (next === edited) return undefined;
    edited = next;
  }
}
