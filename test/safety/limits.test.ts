import { linkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { mcpIn } from '../support/mcp';
import { preloading } from '../support/records';
import { anAsk, filesIn, ROOT, sandbox } from '../support/sandbox';

// Most limits are refused one past their edge in the tests of their commands. These are the edges themselves,
// and the inputs that cost the most.

const MIB = 2 ** 20;
const NEARLY_ALL = 4 * MIB - 1000;
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const filled = (piece, size = NEARLY_ALL) => piece.repeat(Math.floor(size / piece.length));
const asJson = (ask) => JSON.stringify(anAsk(ask));
const withFiles = (files) => asJson({ kind: 'edit', evidence: { files } });

/** Runs with the heap capped at `most` MiB, and holds the peak of the whole process to that too. */
function within(most, box, args, input) {
  const peakFile = join(box.home, 'peak');
  const env = { NODE_OPTIONS: `--max-old-space-size=${most} ${preloading('peak-memory.cjs')}`, PEAK_FILE: peakFile };
  const result = box.run(args, { env, input });
  expect(result.signal).toBe(null);
  expect(Number(box.read(peakFile))).toBeLessThan(most);
  return result;
}

const add = (most, box, input) => within(most, box, ['add', '--from', '-'], input);

describe('at the edge', () => {
  test('4 MiB of input is taken, and one byte more is not, also over two files', () => {
    const box = sandbox();
    const input = asJson({ why: filled('x') }).padEnd(4 * MIB);
    expect(add(150, box, input).status).toBe(0);
    const refused = { status: 2, stderr: expect.stringContaining('4 MiB') };
    expect(add(150, box, `${input} `)).toMatchObject(refused);
    expect(within(150, box, ['add', '--from', '-', '--diff', box.write('diff', '\n')], input)).toMatchObject(refused);
    expect(within(150, box, ['add', '--from', '/dev/zero'])).toMatchObject(refused);
  });

  // In a process of its own: past 16 MB of compiled code, as in a shared test worker, V8 stops optimising patterns.
  test.each(['sk-', 'eyJ-', '://a:'])(
    '4 MiB of %s is searched for secrets, and only a real one is refused',
    (piece) => {
      const box = sandbox();
      expect(add(150, box, asJson({ why: filled(piece) })).status).toBe(0);
      expect(add(150, box, asJson({ why: `${filled(piece)} AKIA${'Q7ZP'.repeat(4)}` }))).toMatchObject({
        status: 3,
        stderr: expect.stringContaining('an AWS access key'),
      });
    },
  );

  test('200 files, 12 options and a note of 16 KiB are taken, ruled with such a note, and applied', () => {
    const box = sandbox();
    const note = 'é'.repeat(8192);
    const options = [...'yabcdefghijk'].map((key) => ({ key, label: key, consequence: key }));
    const files = times(200, (n) => ({ path: `f${n}`, content: `${n}\n` }));
    const id = add(150, box, asJson({ options, evidence: { files, note } })).stdout.trim();
    expect(box.run(['rule', id, 'y', '--note', `${note}.`])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('16 KiB'),
    });
    box.ok(['rule', id, 'y', '--note', note]);
    expect(within(150, box, ['apply', id]).status).toBe(0);
    expect(Object.keys(filesIn(box.project))).toHaveLength(200);
  });

  test('a push that would take a board line past 256 KiB is refused', () => {
    const box = sandbox();
    box.ok(['board', 'put', 'log', '-'], { input: 'x'.repeat(256 * 1024 - 2) });
    box.ok(['board', 'push', 'log', 'y']);
    expect(box.run(['board', 'push', 'log', 'z'])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching('256 KiB'),
    });
  });

  test('a board line may hold more entries than an input may hold values', () => {
    const box = sandbox();
    box.ok(['board', 'push', 'todo', 'x']);
    const [file] = Object.keys(filesIn(box.store)).filter((name) => name.startsWith('board/'));
    box.editRecord(file, (line) => {
      line.pushed = times(10_000, (n) => ({ ...line.pushed[0], text: `entry ${n}` }));
    });
    for (const n of [0, 1]) expect(within(150, box, ['board', 'pop', 'todo']).stdout).toBe(`entry ${n}\n`);
  });

  test('evidence files of 32 MiB are taken, and held in memory one at a time', () => {
    const box = sandbox();
    const first = box.write('f0', `size = 10\n${filled(`${'x'.repeat(999)}\n`, 32 * MIB - 10)}`.padEnd(32 * MIB));
    const names = times(7, (n) => `f${n}`);
    for (const name of names.slice(1)) linkSync(first, join(box.project, name));
    const files = names.map((path) => ({ path, diff: '@@ -1 +1 @@\n-size = 10\n+size = 20\n' }));
    const id = add(400, box, withFiles(files)).stdout.trim();
    expect(within(400, box, ['show', id, '--json']).json.evidenceState).toBe('fresh');
  });

  test('a huge line beside a change is not taken into the record', () => {
    const box = sandbox();
    box.write('bundle.js', `size = 10\n${filled('x', MIB)}\n`);
    const { id, evidence } = box.add({ evidence: { files: [{ path: 'bundle.js', old: '10', new: '20' }] } });
    expect(evidence.files[0].diff).toBe('@@ -1,1 +1,1 @@\n-size = 10\n+size = 20\n');
    box.ok(['rule', id, 'y']);
    expect(box.json(['apply', id]).evidenceState).toBe('applied');
  });
});

describe('a change that no person could review', () => {
  const creating = (lines, line = 'x') =>
    `--- /dev/null\n+++ b/new\n@@ -0,0 +1,${lines} @@\n${`+${line}\n`.repeat(lines)}`;
  const TOO_LARGE = /10,000 changed lines and 1 MiB/;
  const refused = { status: 2, stderr: expect.stringMatching(TOO_LARGE) };

  test.each([
    ['a diff', (lines) => [{ diff: creating(lines) }]],
    ['content', (lines) => [{ path: 'new', content: 'x\n'.repeat(lines) }]],
    ['a replacement', (lines) => [{ path: 'old', old: 'a\n', new: 'x\n'.repeat(lines - 1) }]],
    ['two files', (lines) => [5000, lines - 5000].map((count, n) => ({ path: `f${n}`, content: 'x\n'.repeat(count) }))],
  ])('begins at 10,001 lines of %s', (_, files) => {
    const box = sandbox();
    box.write('old', 'a\n');
    expect(add(150, box, withFiles(files(10_001)))).toMatchObject(refused);
    expect(add(150, box, withFiles(files(10_000))).status).toBe(0);
  });

  test('is refused at every entrance, in little memory, and changes nothing', async () => {
    const box = sandbox();
    const { id } = box.add({}, { session: 's1' });
    const mcp = await mcpIn(box, { session: 's1' });
    const stored = () => filesIn(join(box.store, 'needs'));
    const before = stored();
    const ask = box.write('ask.json', asJson({}));
    const script = box.write(
      'library.cjs',
      `const { needs } = require(${JSON.stringify(`${ROOT}dist/index.js`)}).openStore();
const options = { diff: require('fs').readFileSync('big.diff', 'utf8') };
const calls = [() => needs.add(${asJson({})}, options), () => needs.amend('${id}', {}, options)];
Promise.allSettled(calls.map(async (call) => call())).then((all) => {
  console.log(JSON.stringify(all.map(({ reason }) => reason.problems[0].message)));
});`,
    );
    for (const diff of [creating(1_000_000), creating(20_000), creating(2, 'x'.repeat(MIB / 2))]) {
      const file = box.write('big.diff', diff);
      expect(within(100, box, ['add', '--from', ask, '--diff', file])).toMatchObject(refused);
      expect(add(100, box, withFiles([{ diff: diff.slice(0, 2 * MIB) }]))).toMatchObject(refused);
      expect(box.run(['amend', id, '--diff', file], { session: 's1' })).toMatchObject(refused);
      const cut = diff.slice(0, 2 * MIB);
      expect(await mcp.refusal('needs_add', { ...anAsk(), diff: cut })).toMatch(TOO_LARGE);
      expect(await mcp.refusal('needs_amend', { id, diff: cut })).toMatch(TOO_LARGE);
      const { json } = await box.start([], { script, session: 's1' }).done;
      expect(json).toEqual(times(2, () => expect.stringMatching(TOO_LARGE)));
    }
    expect(within(100, box, ['add', '--from', ask, '--diff', '/dev/zero'])).toMatchObject(refused);
    expect(add(100, box, withFiles([{ path: 'new', content: 'x\n'.repeat(1_000_000) }]))).toMatchObject(refused);
    expect(stored()).toEqual(before);
  });
});

describe('what would cost the most is refused by name, briefly', () => {
  test.each([
    ['a list of small values', () => `why: [${filled('a,')}]`, /keys and values/],
    ['options that are no options', () => `options:\n${filled('- a\n')}`, /12 options/],
    ['keys', () => times(300_000, (n) => `k${n}: a\n`).join(''), /keys and values/],
    ['JSON values', () => `{"why": [${filled('{},')}{}]}`, /keys and values/],
    ['aliases', () => `a: &a x\nwhy: [${filled('*a,')}]`, /keys and values/],
    ['an alias of a long text', () => `why: &a ${filled('x')}\noptions: [${'{label: *a},'.repeat(50)}]`, /4 MiB/],
    ['syntax errors', () => filled(']\n'), /keys and values/],
    ['levels', () => filled('['), /32 levels/],
    ['a title', () => asJson({ title: filled('x ') }), /80 characters/],
    ['sentences', () => asJson({ why: filled('x. ') }), /3 is the most/],
    ['a recommendation', () => asJson({ recommendation: filled('x') }), /is not the key of an option/],
  ])('4 MiB of %s', (_, input, name) => {
    const { status, stderr } = add(200, sandbox(), input());
    expect([status, stderr]).toEqual([2, expect.stringMatching(name)]);
    expect(stderr.length).toBeLessThan(5000);
  });

  test('five thousand hunks that do not match', () => {
    const box = sandbox();
    box.write('a', 'a\n');
    const diff = times(5000, (n) => `@@\n-x${n}\n+y\n`).join('');
    const { status, stderr } = add(400, box, withFiles([{ path: 'a', diff }]));
    expect([status, stderr]).toEqual([3, expect.stringContaining('300 or more problems')]);
  });

  test('a few bytes that would make a diff of millions of lines', () => {
    const box = sandbox();
    box.write('a', filled('a\n', 32 * MIB));
    const { status, stderr } = add(300, box, withFiles([{ path: 'a', content: 'x\n' }]));
    expect([status, stderr]).toEqual([2, expect.stringContaining('10,000 changed lines')]);
  });

  test('a stray file in the store is unreadable, and hides nothing', () => {
    const box = sandbox();
    box.add();
    box.write(join(box.store, 'needs/260101-0000-aaaa.yaml'), `why: [${filled('a,', 16 * MIB)}]`);
    box.write(join(box.store, 'substates.json'), `{"states": [], "deep": ${'['.repeat(2000)}${']'.repeat(2000)}}`);
    const { needs, unreadable } = within(200, box, ['status', '--json']).json;
    expect(needs).toHaveLength(1);
    expect(unreadable.map(({ problem }) => problem).join()).toMatch(/keys and values.*32 levels/);
  });
});
