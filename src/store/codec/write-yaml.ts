import { unicodeEscape } from '../../domain/text/escaped';

// Writes the small part of YAML that 1.1 and 1.2 readers all read alike. The `yaml` package's writer leaves `no`,
// `1:2` and timestamps bare, which a 1.1 reader takes for other types, and it damages some diffs.

const PLAIN = /^[A-Za-z_/][\w ./,()?'-]*$/;
const RESERVED = /^(y|n|yes|no|on|off|true|false|null)$/i;
/** Legal in JSON strings, but a line break, a mark or unprintable to some YAML reader; or reordering text on screen. */
const UNSAFE = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g;
const CONTROL = /[\0-\x08\x0b-\x1f]|[\ud800-\udbff](?![\udc00-\udfff])|(?<![\ud800-\udbff])[\udc00-\udfff]/;

function inline(text: string): string {
  if (PLAIN.test(text) && !RESERVED.test(text) && !text.endsWith(' ')) return text;
  return JSON.stringify(text).replace(UNSAFE, unicodeEscape);
}

/** A `|` block, where every reader gives the same text back. They differ on blank space at a block's edges. */
function block(text: string, indent: string): string | undefined {
  if (!text.includes('\n') || /^\s/.test(text) || CONTROL.test(text) || text.search(UNSAFE) >= 0) return undefined;
  const isClosed = text.endsWith('\n');
  const lines = (isClosed ? text.slice(0, -1) : text).split('\n');
  if (lines.at(-1)?.trim() === '') return undefined;
  return `${isClosed ? '|' : '|-'}\n${lines.map((line) => (line ? indent + line : '')).join('\n')}`;
}

function scalar(value: unknown, indent: string): string {
  if (typeof value === 'string') return block(value, indent) ?? inline(value);
  if (typeof value !== 'number' || Number.isFinite(value)) return String(value ?? null);
  return Number.isNaN(value) ? '.nan' : `${value < 0 ? '-' : ''}.inf`;
}

/** The entries of a mapping or list, each at `indent`; nothing for a scalar. */
function entries(value: unknown, indent: string): string[] | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  const inner = `${indent}  `;
  if (Array.isArray(value)) return value.map((item) => `${indent}- ${node(item, inner).trimStart()}`);
  const present = Object.entries(value).filter(([, item]) => item !== undefined);
  return present.map(([key, item]) => `${indent}${inline(key)}:${node(item, inner)}`);
}

function node(value: unknown, indent: string): string {
  const lines = entries(value, indent);
  if (!lines) return ` ${scalar(value, indent)}`;
  if (lines.length === 0) return Array.isArray(value) ? ' []' : ' {}';
  return `\n${lines.join('\n')}`;
}

export function writeYaml(record: object): string {
  return `${node(record, '').trimStart()}\n`;
}
