// How the time of each parser grows with input that is made to hurt it: npm run bench:parsers [-- PATTERN]
import { payloadIn } from '../../src/app/hooks/take-event';
import { clientNamed } from '../../src/clients/all';
import { NeedsError } from '../../src/domain/errors';
import { checkHunks, checkReplacement } from '../../src/domain/evidence/check';
import { FileText } from '../../src/domain/evidence/file-text';
import { parseDiff } from '../../src/domain/evidence/parse';
import { renderHunks } from '../../src/domain/evidence/render';
import { diffLines } from '../../src/domain/evidence/stored';
import { parseDeadline } from '../../src/domain/needs/deadline';
import { hazardsOf, type WholeAsk } from '../../src/domain/needs/risk';
import { findSecret, redact } from '../../src/domain/text/secrets';
import { countSentences } from '../../src/domain/text/sentences';
import { classifyTurn } from '../../src/domain/turn-check/builtin/classify';
import { readYaml } from '../../src/store/codec/read-yaml';
import { writeYaml } from '../../src/store/codec/records';

const SIZE = 64 * 1024;
/** Linear growth is 8 and quadratic is 64. Caches and the collector account for some of the gap. */
const MOST_GROWTH = 24;
/** Below this, a time is mostly noise. */
const FLOOR_MS = 5;

/** A text's start, and the piece that is repeated after it. `{n}` counts up. */
type Shape = string | [start: string, piece: string];

function checked(text: string, diff: string): void {
  const file = new FileText(text);
  const result = checkHunks(file, parseDiff(diff).patches[0]?.hunks ?? [], false);
  if ('edits' in result && result.edits) renderHunks('a.txt', file, result.edits);
}

const hookEvent = (fields: object): unknown => clientNamed('claude')?.readEvent(payloadIn(JSON.stringify(fields)), {});

const NO_ASK: WholeAsk = { kind: 'edit', title: '', why: '', note: '', options: [], files: [], projectRoot: '/' };

const PARSERS: Record<string, [parse: (text: string) => unknown, shapes: Shape[]]> = {
  diff: [
    (text) => [parseDiff(text), diffLines(text)],
    [
      '@@\n',
      '@@ -1,9999999 +1,9999999 @@\n a\n',
      '--- a\n+++ b\n@@ -1,9999999 +1,9999999 @@\n-a\n',
      'diff --git a b\n',
      ['@@\n', '\n'],
      ['@@ -1 +1 @@\n', '\\\n'],
      ['diff --git ', ' "'],
      ['Binary files ', ' differ'],
      ['\x1b[m@@', '\x1b[1;'],
    ],
  ],
  'hunks on a file': [(text) => checked(text, text.replace(/^(.*)\n/gm, '@@\n-$1\n+b\n')), ['line {n}\n', 'a\n']],
  'hunks that miss': [(text) => checked(text, text.replace(/^(.*)\n/gm, '@@\n-$1 \n')), ['line {n}\n']],
  'long context': [(text) => checked(`${text}${text}b\n`, `@@\n${text.replaceAll('a', ' a')}-b\n`), ['a\n']],
  replacement: [(text) => checkReplacement(text + text, `${text}b`, 'c'), ['a', 'a\n', ' ']],
  deadline: [(text) => parseDeadline(text, 0), ['1', ' ', '1h']],
  sentences: [countSentences, ['.', 'a. ', 'e.g. ', '"', '`', '` `` ', '。」']],
  secrets: [
    (text) => [findSecret(text), redact(text)],
    [
      'sk-',
      'eyJ-',
      'eyJa.',
      '://a:',
      '://',
      ['://a:', 'b'],
      'token="',
      'token: ',
      ['token', ' '],
      ['authorization', ' '],
      'bearer ',
      '-----BEGIN PRIVATE KEY-----',
    ],
  ],
  'risk in a note': [
    (note) => hazardsOf({ ...NO_ASK, note }),
    ['rm ', 'rm -rf dist/a ', 'delete from ', '1 ', '$1 ', 'git push ', 'git -a ', 'az a ', 'find ', 'a'],
  ],
  'risk in a diff': [
    (text) => {
      const diff = `@@\n${`DROP TABLE a;\n${text}`.replace(/^/gm, '+')}`;
      return hazardsOf({ ...NO_ASK, files: ['/a.ts', '/migrations/a.sql'].map((path) => ({ path, diff })) });
    },
    [
      '"',
      '\\"',
      '/*',
      '`',
      ' ',
      '\n',
      '; ',
      'def down\n',
      'DROP TABLE a;',
      'delete from a where ',
      ['drop', ' '],
      ['alter table a', ' '],
    ],
  ],
  'hook event': [
    (command) => hookEvent({ hook_event_name: 'PermissionRequest', tool_input: { command } }),
    ['a', 'token='],
  ],
  'last message': [classifyTurn, ['a ', '?', '`', '\n', '- a\n', 'Should I ']],
  'YAML in': [
    readYaml,
    [
      '#\n',
      '\n',
      ' ',
      '[',
      '/',
      ['a: |\n', ' a\n'],
      ['a: b\n', ' c\n'],
      ['a: "', '\\"'],
      ['```\n', '\n```x'],
      ['a: ', '1'],
    ],
  ],
  'YAML out': [(text) => writeYaml({ text }), ['a', ' \n', '\ud800']],
};

function textOf(shape: Shape, size: number): string {
  const [start, piece] = typeof shape === 'string' ? ['', shape] : shape;
  const count = Math.ceil(size / piece.length);
  return start + Array.from({ length: count }, (_, n) => piece.replace('{n}', String(n))).join('');
}

/** Processor time, which other work on the machine disturbs less than the clock's. */
function bestMs(parse: (text: string) => unknown, text: string): number {
  const times = [1, 2, 3].map(() => {
    const start = process.cpuUsage();
    try {
      parse(text);
    } catch (error) {
      if (!(error instanceof NeedsError)) throw error;
    }
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });
  return Math.min(...times);
}

const wanted = new RegExp(process.argv[2] ?? '');
console.log(`${'parser'.padEnd(17)}${'input'.padEnd(54)}${'64 KiB'.padStart(9)}${'512 KiB'.padStart(11)}  growth`);
for (const [name, [parse, shapes]] of Object.entries(PARSERS).filter(([name]) => wanted.test(name))) {
  for (const shape of shapes) {
    const [small = 0, large = 0] = [SIZE, 8 * SIZE].map((size) => bestMs(parse, textOf(shape, size)));
    const growth = large / Math.max(small, FLOOR_MS);
    if (growth > MOST_GROWTH) process.exitCode = 1;
    const times = `${small.toFixed(1).padStart(6)} ms${large.toFixed(1).padStart(8)} ms`;
    const verdict = `${growth.toFixed(1).padStart(8)}${growth > MOST_GROWTH ? '  not linear' : ''}`;
    console.log(`${name.padEnd(17)}${JSON.stringify(shape).padEnd(54)}${times}${verdict}`);
  }
}
