import { isMapping } from '../../domain/shape/values';
import { parseToml } from './toml-statements';

const STRING = String.raw`"""[^]*?"""|'''[^]*?'''|"(?:[^"\\]|\\.)*"|'[^']*'`;
const TOKEN = new RegExp(`${STRING}|#.*|\\S`, 'g');

interface Token {
  text: string;
  start: number;
  end: number;
}

export function keyText(path: string[]): string {
  return path.map((key) => (/^[\w-]+$/.test(key) ? key : valueText(key))).join('.');
}

/** A value on one line. JSON's strings are TOML's too, but for the one control character that JSON leaves bare. */
export function valueText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(valueText).join(', ')}]`;
  if (!isMapping(value)) return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
  const pairs = Object.entries(value).map(([key, item]) => `${keyText([key])} = ${valueText(item)}`);
  return `{ ${pairs.join(', ')} }`;
}

function tokensOf(text: string): Token[] {
  const found = [...text.matchAll(TOKEN)].filter(([token]) => !token.startsWith('#'));
  return found.map(({ 0: token, index }) => ({ text: token, start: index, end: index + token.length }));
}

/** `text` is all that follows the equals sign. A comment after the value stays. */
export function withTomlValue(text: string, value: unknown): string {
  const tokens = tokensOf(text);
  return text.slice(0, tokens[0]?.start) + valueText(value) + text.slice(tokens.at(-1)?.end);
}

/** Adds a string to the end of a list, in the list's own layout. */
export function withItem(text: string, item: string, newline: string): string {
  const [last, close] = tokensOf(text).slice(-2) as [Token, Token];
  const isOpen = last.text === '[' || last.text === ',';
  const [head, gap] = [text.slice(0, last.end) + (isOpen ? '' : ','), text.slice(last.end, close.start)];
  const entry = valueText(item) + (last.text === ',' ? ',' : '');
  if (!gap.includes('\n')) return head + (last.text === '[' ? '' : ' ') + entry + text.slice(last.end);
  const lineStart = last.end + gap.lastIndexOf('\n') + 1;
  const indent = /\n([ \t]*)["']/.exec(text)?.[1] ?? '  ';
  return head + text.slice(last.end, lineStart) + indent + entry + newline + text.slice(lineStart);
}

/** Takes a string out of a list, with its comma, and with its line if that holds nothing else. */
export function withoutItem(text: string, item: string): string {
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
