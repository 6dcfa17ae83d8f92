import { LIMITS } from '../../../schemas/limits';

// Reads the block YAML that we write without the `yaml` package, which is too slow for thousands of records.
// At anything else it gives up, and the package takes over, so it may be partial but must never be wrong.

const GIVE_UP = Symbol('not simple YAML');
const FOREIGN = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff]/;
const KEY = /^([A-Za-z_][\w.-]{0,200}|"[^"\\]{0,200}"):(?: +|$)/;
const NOT_PLAIN = /^[-?:,[\]{}#&*!|>'"%@`]|: | #|[: ]$|\t/;
const OTHER_TYPE = /^(?:[-+]?\.?\d[\d.]*(?:e[-+]?\d+)?|0x[\da-f]+|0o\d+|[-+]?\.(?:inf|nan)|true|false|null|~)$/i;
const WORDS = new Map<string, unknown>([
  ['true', true],
  ['false', false],
  ['null', null],
]);

function indentOf(line: string): number {
  let indent = 0;
  while (line.charCodeAt(indent) === 32) indent++;
  return indent;
}

function plainScalar(text: string): unknown {
  if (NOT_PLAIN.test(text)) throw GIVE_UP;
  if (text.length > 64 && !/^[-+.\d]/.test(text)) return text;
  if (text.length <= 64 && !OTHER_TYPE.test(text)) return text;
  if (WORDS.has(text)) return WORDS.get(text);
  if (/^(0|[1-9]\d{0,14})$/.test(text)) return Number(text);
  throw GIVE_UP;
}

class Reader {
  private at = 0;

  constructor(
    private readonly lines: string[],
    private valuesLeft: number,
  ) {}

  document(): unknown {
    if (this.nextIndent() !== 0) throw GIVE_UP;
    const value = this.mapping(0, 0);
    if (this.nextIndent() >= 0) throw GIVE_UP;
    return value;
  }

  private line(): string {
    return this.lines[this.at] ?? '';
  }

  /** Passes blank lines and comments. Gives the indent of the next line, or -1 at the end. */
  private nextIndent(): number {
    for (; this.at < this.lines.length; this.at++) {
      const line = this.line();
      const indent = indentOf(line);
      if (indent < line.length && line[indent] !== '#') return indent;
    }
    return -1;
  }

  private mapping(indent: number, depth: number): Record<string, unknown> {
    if (depth >= LIMITS.nesting - 1) throw GIVE_UP;
    const result: Record<string, unknown> = {};
    do {
      const text = this.line().slice(indent);
      const [head, written = ''] = KEY.exec(text) ?? [];
      const key = written[0] === '"' ? written.slice(1, -1) : written;
      if (!head || key in result || OTHER_TYPE.test(written) || this.valuesLeft-- <= 0) throw GIVE_UP;
      this.at++;
      result[key] =
        head.length < text.length ? this.scalar(text.slice(head.length), indent) : this.nested(indent, depth);
    } while (this.nextIndent() === indent);
    return result;
  }

  private nested(parent: number, depth: number): unknown {
    const indent = this.nextIndent();
    if (indent >= parent && this.line().startsWith('- ', indent)) return this.list(indent, depth + 1);
    return indent > parent ? this.mapping(indent, depth + 1) : null;
  }

  private list(indent: number, depth: number): unknown[] {
    const result: unknown[] = [];
    while (this.nextIndent() === indent && this.line().startsWith('- ', indent)) {
      const text = this.line().slice(indent + 2);
      if (KEY.test(text)) {
        result.push(this.mapping(indent + 2, depth + 1));
      } else {
        if (text === '' || text[0] === ' ') throw GIVE_UP;
        this.at++;
        result.push(this.scalar(text, indent));
      }
    }
    return result;
  }

  private scalar(text: string, parent: number): unknown {
    if (this.valuesLeft-- <= 0) throw GIVE_UP;
    if (text[0] === '"') return JSON.parse(text);
    if (text === '|' || text === '|-') return this.block(parent) + (text === '|' ? '\n' : '');
    if (text === '[]') return [];
    if (text === '{}') return {};
    let folded = text;
    for (; indentOf(this.line()) > parent; this.at++) {
      const more = this.line().slice(indentOf(this.line()));
      if (more === '') throw GIVE_UP;
      folded += ` ${more}`;
    }
    if (folded !== text && folded.includes('  ')) throw GIVE_UP;
    return plainScalar(folded);
  }

  private block(parent: number): string {
    const indent = indentOf(this.line());
    if (indent <= parent || this.line().trim() === '') throw GIVE_UP;
    const body: string[] = [];
    for (; this.at < this.lines.length && (this.line() === '' || indentOf(this.line()) >= indent); this.at++) {
      body.push(this.line().slice(indent));
    }
    if (this.at < this.lines.length && this.line().trim() === '') throw GIVE_UP;
    while (body.at(-1) === '') body.pop();
    if (body.at(-1)?.trim() === '') throw GIVE_UP;
    return body.join('\n');
  }
}

/** The document's value, or `undefined` where it is not simple. */
export function readSimpleYaml(text: string, mostValues = Infinity): unknown {
  if (FOREIGN.test(text) || !text.endsWith('\n')) return undefined;
  try {
    return new Reader(text.split('\n'), mostValues).document();
  } catch {
    return undefined;
  }
}
