import type * as Yaml from 'yaml';
import { LIMITS } from '../../../schemas/limits';
import { messageOf, NeedsError } from '../../domain/errors';
import { TypedScalar } from '../../domain/shape/conform';
import { readSimpleYaml } from './read-simple-yaml';

const QUOTING_HINT =
  'Quote text that holds ": " or " #" or begins with a symbol, indent with spaces, and write diffs as | blocks.';

function malformed(message: string, hint = QUOTING_HINT): NeedsError {
  return new NeedsError('usage', message, hint);
}

function tooDeep(): NeedsError {
  return malformed(`is nested deeper than the limit of ${LIMITS.nesting} levels`, 'Flatten it.');
}

/** Stops at the nesting limit while it parses, before a deep document has cost time or stack. */
function* tokensOf(yaml: typeof Yaml, text: string): Generator<Yaml.CST.Token> {
  const parser = new yaml.Parser();
  for (const lexeme of new yaml.Lexer().lex(text)) {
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
  if (error) throw malformed(`is not valid YAML or JSON at line ${lineAt(text, error.pos[0])}: ${error.message}`);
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
        if (keys.has(key.value)) throw malformed(`repeats the key "${key.source}" at line ${where()}`, 'Keep one.');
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
function assertShallow(value: unknown, depth: number): void {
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
    throw malformed(`has a YAML alias that cannot be expanded: ${messageOf(error)}`, 'Write the values out.');
  }
  assertShallow(value, 1);
  return value;
}

/** Parses YAML or JSON. An error's message reads on from the name of the file. */
export function readYaml(text: string): unknown {
  const unixText = text.replaceAll('\r\n', '\n');
  return readSimpleYaml(unixText) ?? readAnyYaml(unixText);
}
