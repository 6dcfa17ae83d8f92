import type * as Yaml from 'yaml';
import { unicodeEscape } from '../../domain/text/escaped';

// We pick the style of each text. Left to itself, the `yaml` package loses the spaces of a blank block such as " \n",
// and writes characters bare that PyYAML refuses. These styles are also the ones that `readSimpleYaml` can read.

const PLAIN = /^[A-Za-z_/][\w ./,()?'-]*$/;
/** What a YAML 1.1 reader takes for another type. The package's `compat` knows too, but costs a hook a millisecond. */
const TYPED_IN_1_1 = /^(?:y|n|yes|no|on|off|e-?\d+)$/i;
/** Legal in JSON strings, but a line break or unprintable to some YAML reader; or reordering text on screen. */
const UNSAFE = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g;
const CONTROL = /[\0-\x08\x0b-\x1f]|[\ud800-\udbff](?![\udc00-\udfff])|(?<![\ud800-\udbff])[\udc00-\udfff]/;

/** Whether every reader gives the same text back from a `|` block. They differ on blank space at a block's edges. */
function fitsBlock(text: string): boolean {
  if (!text.includes('\n') || /^\s/.test(text) || CONTROL.test(text) || text.search(UNSAFE) >= 0) return false;
  const lastLine = text.slice(text.lastIndexOf('\n', text.length - 2) + 1);
  return lastLine.trim() !== '' && !/[ \t]$/.test(text);
}

export function writeYaml(record: object): string {
  const yaml = require('yaml') as typeof Yaml;
  const document = new yaml.Document(record, { aliasDuplicateObjects: false });
  yaml.visit(document, {
    Scalar(place, node) {
      if (typeof node.value !== 'string' || (PLAIN.test(node.value) && !TYPED_IN_1_1.test(node.value))) return;
      node.type = place !== 'key' && fitsBlock(node.value) ? 'BLOCK_LITERAL' : 'QUOTE_DOUBLE';
    },
  });
  const text = document.toString({ lineWidth: 0, doubleQuotedAsJSON: true, singleQuote: false });
  return text.replace(UNSAFE, unicodeEscape);
}
