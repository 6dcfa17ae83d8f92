import { mkdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import YAML from 'yaml';
import { readComments, withComments } from '../../src/store/codec/comments';
import { readYaml } from '../../src/store/codec/read-yaml';
import { writeYaml } from '../../src/store/codec/records';
import { awkwardRecord } from '../support/awkward-text';
import { paired } from '../support/proof';
import { sandbox } from '../support/sandbox';

const fileOf = (box, id, suffix = '') => `${box.store}/needs/${id}${suffix}.yaml`;
const edit = (box, file, change) => box.write(file, change(box.read(file)));

function syncedPair() {
  const [desk, laptop] = paired(sandbox(), sandbox({ host: 'laptop' }));
  mkdirSync(laptop.store);
  const { id } = desk.add();
  const sync = () => desk.ok(['sync', laptop.store]);
  sync();
  return { desk, laptop, id, sync };
}

test('a need keeps its comments, each by its key, when it is written again', () => {
  const box = sandbox();
  const { id } = box.add({ evidence: { note: 'Run:\n# not a comment\n' } });
  const file = fileOf(box, id);
  edit(
    box,
    file,
    (text) => `# top\n${text.replace(/^kind: .*/m, '$& # beside').replace(/^why:/m, '# above\n$&')}# end\n`,
  );
  box.ok(['withdraw', id]);
  const text = box.read(file);
  expect(box.json(['show', id]).status).toBe('withdrawn');
  for (const kept of [/^# top\n/, /^# beside\nkind:/m, /^# above\nwhy:/m, /\n# end\n$/]) expect(text).toMatch(kept);
  expect(text.match(/#/g)).toHaveLength(5);
});

test('a JSON record keeps its // lines', () => {
  const box = sandbox();
  box.ok(['substates', 'set', '--preset']);
  const file = `${box.store}/substates.json`;
  edit(box, file, (text) => text.replace('  "states"', '  // ours\n$&'));
  box.ok(['substates', 'clear']);
  expect(box.read(file)).toContain('  // ours\n  "states": []');
  box.ok(['check']);
});

test("a comment outlives a peer's change to the record, and is not doubled", () => {
  const { desk, laptop, id, sync } = syncedPair();
  edit(desk, fileOf(desk, id), (text) => `# from the desk\n${text}`);
  edit(laptop, fileOf(laptop, id), (text) => `${text}# from the laptop\n`);
  laptop.ok(['withdraw', id]);
  sync();
  expect(sync().stdout).toContain('nothing to do');
  expect(desk.json(['show', id]).status).toBe('withdrawn');
  expect(desk.read(fileOf(desk, id)).match(/^#.*/gm)).toEqual(['# from the desk', '# from the laptop']);
});

test("a comment in a sync tool's copy is folded in with it", () => {
  const { desk, id, sync } = syncedPair();
  desk.write(fileOf(desk, id, ' 2'), `# in the copy\n${desk.read(fileOf(desk, id))}`);
  sync();
  expect(desk.read(fileOf(desk, id))).toMatch(/^# in the copy\n/);
});

test('a comment follows its list item, goes to the list when the item is gone, and comes once', () => {
  const comments = readComments('list:\n  # on a\n  - key: a\n  - key: b # on b\n');
  expect(withComments('list:\n  - key: b\n', [comments, comments], '#')).toBe('# on a\nlist:\n  # on b\n  - key: b\n');
});

test('comments on every key change no value, and a # in a text is no comment', () => {
  const keepsValues = (record) => {
    const text = writeYaml(record);
    expect(readComments(text)).toEqual([]);
    const comments = [...Object.keys(record).map((key) => [key]), undefined].map((path) => ({ text: ' a: |', path }));
    const commented = withComments(text, [comments], '#');
    expect([readYaml(commented), YAML.parse(commented, { version: '1.1' })]).toEqual([record, record]);
    expect(readComments(commented)).toHaveLength(comments.length);
  };
  fc.assert(fc.property(awkwardRecord, keepsValues), { seed: 20270105, numRuns: 300 });
});
