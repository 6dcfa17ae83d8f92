import type * as Yaml from 'yaml';
import { LIMITS } from '../../../schemas/limits';
import { messageOf, NeedsError, orNothing } from '../../domain/errors';
import { TypedScalar } from '../../domain/shape/values';
import { clipped } from '../../domain/text/on-demand';
import { readSimpleYaml } from './read-simple-yaml';

// JSON is read with `JSON.parse` where possible, as the `yaml` package takes twice the memory on 4 MiB of input.
// `JSON.parse` forgets how a number was typed and which keys were repeated, so such a text goes to the package.

const BACKSLASH = 92;

function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"') at += text.charCodeAt(at) === BACKSLASH ? 2 : 1;
  return at;
}

/** How many keys the text has; nothing where it has a number, or is over a limit. */
function keysWritten(text: string): number | undefined {
  let [keys, values, depth] = [0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const sign = text.charAt(at);
    if (sign === '"') at = endOfString(text, at);
    else if (sign === '{' || sign === '[') depth++;
    else if (sign === '}' || sign === ']') depth--;
    else if (sign === ':') keys++;
    if (':,{['.includes(sign)) values++;
    if ((sign >= '0' && sign <= '9') || depth > LIMITS.nesting || values > LIMITS.values) return undefined;
  }
  return keys;
}

function keysRead(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  const items = Object.values(value);
  return items.reduce((sum: number, item) => sum + keysRead(item), Array.isArray(value) ? 0 : items.length);
}

/** The document's value, or `undefined` where it is not simple. */
export function readSimpleJson(text: string): unknown {
  const keys = /^\s*[{[]/.test(text) ? keysWritten(text) : undefined;
  const value = keys === undefined ? undefined : orNothing<unknown>(() => JSON.parse(text));
  return keysRead(value) === keys ? value : undefined;
}

/** Blanks each `//` line, but only where that leaves JSON: in YAML such a line is part of a text. */
function withoutLineComments(text: string): string {
  if (!/^\s*[{[/]/.test(text)) return text;
  const blanked = text.replace(/(?<=^|\n)[ \t]*\/\/[^\n]*/g, '');
  return blanked !== text && orNothing<unknown>(() => JSON.parse(blanked)) !== undefined ? blanked : text;
}

const QUOTING_HINT =
  'Quote text that holds ": " or " #" or begins with a symbol, indent with spaces, and write diffs as | blocks.';

const SPACE_HINT = 'It has no-break spaces (U+00A0), as text copied from a web page does. Put plain spaces there.';
/** Space, a comment, or a marker that the lexer adds. */
const BLANK = /^[ \t\n#\x02\x1f]/;
/** A key or a value comes with one sign, such as ":" or ",". */
const MOST_PARTS = 2 * LIMITS.values;
const FENCED = /^(\s*)```[\w ]*(\n[\s\S]*\n)```$/;

function malformed(message: string, hint = QUOTING_HINT): NeedsError {
  return new NeedsError('usage', message, hint);
}

function tooDeep(): NeedsError {
  return malformed(`is nested deeper than the limit of ${LIMITS.nesting} levels`, 'Flatten it.');
}

/** Stops at the limits while it parses: the package takes a kilobyte for each part, and stack for each level. */
function* tokensOf(yaml: typeof Yaml, text: string): Generator<Yaml.CST.Token> {
  const parser = new yaml.Parser();
  let parts = 0;
  let previous = '';
  for (const lexeme of new yaml.Lexer().lex(text)) {
    if ((previous === yaml.CST.SCALAR || !BLANK.test(lexeme)) && ++parts > MOST_PARTS) {
      const hint = `A need has at most ${LIMITS.files} files and ${LIMITS.options} options. Put long text in a | block.`;
      throw malformed(`is over the limit of ${LIMITS.values} keys and values`, hint);
    }
    previous = lexeme;
    yield* parser.next(lexeme);
    if (parser.stack.length > LIMITS.nesting + 2) throw tooDeep();
  }
  yield* parser.end();
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

function onlyDocument(yaml: typeof Yaml, text: string): Yaml.Document | undefined {
  // The package's own check of duplicate keys takes quadratic time.
  const composer = new yaml.Composer({ uniqueKeys: false, schema: 'core', merge: true, resolveKnownTags: false });
  const documents = [...composer.compose(tokensOf(yaml, text))];
  const error = documents.flatMap((document) => document.errors)[0];
  if (error) {
    const message = `is not valid YAML or JSON at line ${lineAt(text, error.pos[0])}: ${clipped(error.message)}`;
    throw malformed(message, /(^|[:-])\u00a0/m.test(text) ? SPACE_HINT : QUOTING_HINT);
  }
  const filled = documents.filter(({ contents }) => contents && !(yaml.isScalar(contents) && contents.value === null));
  if (filled.length > 1) throw malformed('holds more than one YAML document', 'Keep one, and remove the later "---".');
  return filled[0];
}

function keepTextAsTyped(yaml: typeof Yaml, document: Yaml.Document, text: string): void {
  yaml.visit(document, {
    Map(_, map) {
      const keys = new Set<unknown>();
      for (const { key } of map.items) {
        if (!yaml.isScalar(key)) throw malformed('has a key that is not plain text');
        const where = (): number => lineAt(text, key.range?.[0] ?? 0);
        if (keys.has(key.value))
          throw malformed(`repeats the key "${clipped(key.source ?? '')}" at line ${where()}`, 'Keep one.');
        keys.add(key.value);
      }
    },
    Scalar(place, node) {
      const isRetyped = typeof node.value !== 'string' && node.value !== null && String(node.value) !== node.source;
      if (place !== 'key' && isRetyped) node.value = new TypedScalar(node.source ?? '', node.value);
    },
  });
}

/** Aliases can nest a value deeper than its text does, or without end. */
export function assertShallow(value: unknown, depth = 1): void {
  if (typeof value !== 'object' || value === null || value instanceof TypedScalar) return;
  if (depth > LIMITS.nesting) throw tooDeep();
  for (const item of Object.values(value)) assertShallow(item, depth + 1);
}

export function readAnyYaml(text: string): unknown {
  const yaml = require('yaml') as typeof Yaml;
  const document = onlyDocument(yaml, text);
  if (!document) return null;
  keepTextAsTyped(yaml, document, text);
  let value: unknown;
  try {
    value = document.toJS();
  } catch (error) {
    throw malformed(`has a YAML alias that cannot be expanded: ${clipped(messageOf(error))}`, 'Write the values out.');
  }
  assertShallow(value);
  return value;
}

/** Takes off what an editor or a chat put on the text. Each line keeps its number. */
export function unwrapped(text: string): string {
  const unixText = text.includes('\n') ? text.replaceAll('\r\n', '\n') : text.replaceAll('\r', '\n');
  const [, above, inside] = FENCED.exec(unixText.trimEnd()) ?? [];
  return withoutLineComments(inside === undefined ? unixText : above + inside);
}

/**
 * Parses YAML or JSON. An error's message is worded to follow the name of the file. A record that we wrote may have
 * more than `LIMITS.values`, as a board line with many entries does.
 */
export function readYaml(text: string, { isRecord = false } = {}): unknown {
  const plain = unwrapped(text);
  return readSimpleYaml(plain, isRecord ? Infinity : LIMITS.values) ?? readSimpleJson(plain) ?? readAnyYaml(plain);
}
