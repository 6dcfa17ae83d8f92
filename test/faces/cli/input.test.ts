import { expect, test } from 'vitest';
import YAML from 'yaml';
import { anAsk, sandbox } from '../../support/sandbox';

const clean = YAML.stringify(anAsk());
const feed = (box, input) => box.run(['add', '--from', '-', '--json'], { session: 's1', input });

test('input as people save it is the same ask', () => {
  const box = sandbox();
  const { id } = feed(box, clean).json;
  for (const input of [
    `\ufeff${clean.replaceAll('\n', '\r\n')}`,
    Buffer.from(`\ufeff${clean}`, 'utf16le'),
    `---\n# ask\n\n${clean.replace('choice', 'Choice')}default: null\n`,
  ])
    expect(feed(box, input).json.id).toBe(id);
});

test.each(['0012', '1e10', 'no'])('%s stays text', (key) => {
  expect(feed(sandbox(), clean.replace('key: n', `key: ${key}`)).json.options[1].key).toBe(key);
});

test.each([
  ['a mistyped key', clean.replace('title', 'titel'), /title/],
  ['input size', `#${'x'.repeat(4 * 2 ** 20)}`, /4 MiB/],
  ['note size', JSON.stringify(anAsk({ evidence: { note: 'x'.repeat(16385) } })), /16 KiB/],
  [
    'options',
    JSON.stringify(anAsk({ options: [...'abcdefghijkly'].map((key) => ({ key, label: key, consequence: key })) })),
    /12/,
  ],
  [
    'files',
    JSON.stringify(
      anAsk({ evidence: { files: Array.from({ length: 201 }, (_, n) => ({ path: `f${n}`, content: 'x' })) } }),
    ),
    /200/,
  ],
  ['nesting', `why: ${'['.repeat(40)}${']'.repeat(40)}`, /32/],
  ['aliases', `a: &a [x]\nb: &b [${'*a,'.repeat(20)}]\nc: [${'*b,'.repeat(20)}]`, /alias/i],
])('%s is refused by name', (_name, input, name) => {
  const { status, stdout } = feed(sandbox(), input);
  expect(status).toBe(2);
  expect(stdout).toMatch(name);
});
