import * as yaml from 'yaml';
import { unwrapped } from '../../store/codec/read-yaml';

// Edits to one top-level list of a YAML or JSON file. They touch nothing else: `yaml` would lay the whole file out afresh.

/** Puts `text` in the place of a range of the unwrapped file. */
type Splice = [start: number, end: number, text: string];

function parse(text: string, key: string) {
  const plain = unwrapped(text);
  const root = yaml.parseDocument(plain).contents;
  const map = yaml.isMap(root) ? root : undefined;
  const pair = map?.items.find((item) => yaml.isScalar(item.key) && item.key.value === key);
  return { plain, map, pair, list: yaml.isSeq(pair?.value) ? pair.value : undefined };
}

const lineStart = (plain: string, at: number): number => plain.slice(0, at).lastIndexOf('\n') + 1;
const lineEnd = (plain: string, at: number): number => `${plain}\n`.indexOf('\n', at);

/** `unwrapped` keeps each line's number, so a place in it is found again by line and column. */
function spliced(text: string, plain: string, splices: Splice[]): string {
  const newline = /\r\n|\n|\r/.exec(text)?.[0] ?? '\n';
  const starts = [0, ...[...text.matchAll(/\r\n|\n|\r/g)].map((found) => found.index + found[0].length)];
  const placeOf = (at: number): number =>
    (starts[plain.slice(0, at).split('\n').length - 1] ?? 0) + at - lineStart(plain, at);
  return splices
    .sort(([a], [b]) => b - a)
    .reduce(
      (all, [start, end, added]) =>
        all.slice(0, placeOf(start)) + added.replaceAll('\n', newline) + all.slice(placeOf(end)),
      text,
    );
}

/** The text with `item` at the end of the list under `key`, which is made if need be. */
export function withItem(text: string, key: string, item: string): string {
  const { plain, map, pair, list } = parse(text, key);
  const insert = (at: number, added: string): string => spliced(text, plain, [[at, at, added]]);
  const quoted = JSON.stringify(item);
  const scalar = /^[\w/][\w/.@:~+?=%-]*[\w/]$/.test(item) ? item : quoted;
  const indentAt = (at: number): string => ' '.repeat(at - lineStart(plain, at));
  const last = list?.items.at(-1)?.range[1];
  if (list?.flow) return last === undefined ? insert(list.range[0] + 1, quoted) : insert(last, `, ${quoted}`);
  if (list && last) return insert(lineEnd(plain, last - 1), `\n${indentAt(list.range[0])}- ${scalar}`);
  if (pair?.value) {
    const [start, end] = pair.value.range;
    return start === end
      ? insert(plain.indexOf(':', pair.key.range[1]) + 1, ` [${quoted}]`)
      : spliced(text, plain, [[start, end, `[${quoted}]`]]);
  }
  if (map?.flow) return insert(map.range[0] + 1, `"${key}": [${quoted}]${map.items.length > 0 ? ',' : ''}`);
  const indent = map ? indentAt(map.range[0]) : '';
  const entry = `${indent}${key}:\n${indent}  - ${scalar}`;
  if (map) return insert(lineEnd(plain, map.range[1] - 1), `\n${entry}`);
  return `${text}${/[^\n]$/.test(text) ? '\n' : ''}${entry}\n`;
}

/** The text without that item of the list under `key`. A comment beside it stays. */
export function withoutItem(text: string, key: string, index: number): string {
  const { plain, pair, list } = parse(text, key);
  const item = list?.items[index];
  if (!pair || !list || !item) return text;
  const [start, end] = item.range;
  if (list.flow) {
    const commaAfter = (at: number): Splice[] => {
      const [gap, before = ''] = /^((?:\s|#.*\n)*), ?/.exec(plain.slice(at)) ?? [];
      return gap ? [[at + before.length, at + gap.length, '']] : [];
    };
    const previous = list.items[index - 1];
    const [comma] = [...commaAfter(end), ...(previous ? commaAfter(previous.range[1]) : [])];
    return spliced(text, plain, [[start, end, ''], ...(comma ? [comma] : [])]);
  }
  const dash = plain.lastIndexOf('-', start - 1);
  const [rest = ''] = /^[ \t]*/.exec(plain.slice(end)) ?? [];
  const removal: Splice =
    plain[end + rest.length] === '#'
      ? [dash, end + rest.length, '']
      : [lineStart(plain, dash), Math.min(lineEnd(plain, end - 1) + 1, plain.length), ''];
  const colon = plain.indexOf(':', pair.key.range[1]) + 1;
  return spliced(text, plain, list.items.length > 1 ? [removal] : [removal, [colon, colon, ' []']]);
}
