import { execFileSync } from 'node:child_process';
import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import YAML from 'yaml';
import { boardItems } from '../../src/app/board/read';
import { pushEntry } from '../../src/app/board/write';
import { loadConfig } from '../../src/app/context/config';
import { Inputs } from '../../src/app/io/input';
import { addNeed } from '../../src/app/needs/add';
import { applyNeed } from '../../src/app/needs/apply';
import { ruleOnNeed } from '../../src/app/needs/rule';
import { showNeed } from '../../src/app/needs/show';
import { changeSet } from '../../src/app/substates/change';
import { showSet } from '../../src/app/substates/read';
import { checkStore } from '../../src/app/upkeep/check';
import { assertUsable } from '../../src/store/store';
import { recordsIn } from '../support/records';
import { anAsk, sandbox } from '../support/sandbox';
import { scene } from './writes';

const crlf = (text) => text.replaceAll('\n', '\r\n');
const utf16 = (text) => Buffer.from(`\ufeff${crlf(text)}`, 'utf16le');
const ENCODINGS = [
  ['CRLF', crlf],
  ['a byte-order mark', (text) => `\ufeff${text}`],
  ['UTF-16', utf16],
  ['big-endian UTF-16', (text) => utf16(text).swap16()],
];
const LAYOUTS = [
  ['CR alone', (text) => text.replaceAll('\n', '\r')],
  ['a comment and a document mark', (text) => `# mine\n---\n${text}`],
  ['a // comment in JSON', (text) => (text.startsWith('{') ? text.replace('{', '// mine\n{') : text)],
  ['a code fence', (text) => `\`\`\`yaml\n${text}\`\`\`\n`],
];

function ruledEdit() {
  const here = scene(sandbox());
  here.box.write('pool.ini', 'host = café\n\nsize = 10\ntimeout = 5\n');
  const evidence = { files: [{ path: 'pool.ini', old: '10', new: '20' }], note: 'Two\nlines.' };
  const { id } = addNeed(here.agent, anAsk({ evidence })).view;
  ruleOnNeed(here.person, id, { key: 'y', note: 'Go on.\nÇa va.' });
  return { ...here, id };
}

test.each([
  ...ENCODINGS,
  ...LAYOUTS,
  ['its lines trimmed', (text) => text.replace(/ +$/gm, '')],
  ['no final newline', (text) => text.trimEnd()],
  ['a space for the T of each time', (text) => text.replace(/(-\d\d)T(\d\d:)/g, '$1 $2')],
  ['its numbers quoted', (text) => text.replace(/: (\d)(,?)$/gm, ': "$1"$2')],
  [
    "another writer's layout",
    (text) => (text.startsWith('{') ? text : YAML.stringify(YAML.parse(text), { indent: 4 })),
  ],
])('a store saved again with %s holds the same asks, and their rulings stay in force', (_, resave) => {
  const { box, person, board, id } = ruledEdit();
  pushEntry(board, 'todo', '12');
  changeSet(person, { action: 'preset' });
  const look = () => {
    const { evidence, ...view } = showNeed(person, id);
    return [view, boardItems(board), showSet(person)];
  };
  const before = look();
  for (const file of ['store.json', ...Object.keys(recordsIn(box.store))])
    box.write(join(box.store, file), resave(box.read(join(box.store, file))));
  assertUsable(person.store);
  expect(look()).toEqual(before);
  expect(checkStore(person).defects).toEqual([]);
  applyNeed(person, id);
  expect(box.read('pool.ini')).toBe('host = café\n\nsize = 20\ntimeout = 5\n');
});

test('a change to the space at the end of an added line is another ask', () => {
  const { box, person, id } = ruledEdit();
  const file = join(box.store, `needs/${id}.yaml`);
  box.write(file, box.read(file).replace('+size = 20', '+size = 20 '));
  expect(showNeed(person, id).status).toBe('open');
});

test.each([...ENCODINGS, ...LAYOUTS])('input and the config with %s give what the clean file gives', (_, resave) => {
  const box = sandbox();
  const ask = anAsk({ title: 'Café?', evidence: { note: 'See\n// this line\n```\nand this\n```\n' } });
  for (const text of [YAML.stringify(ask), `${JSON.stringify(ask, null, 2)}\n`])
    expect(new Inputs(box.project).data(box.write('ask', resave(text)))).toEqual(ask);
  const config = box.configure({ host: 'café', impact: { highLines: 1500 } });
  box.write(config, resave(box.read(config)));
  expect(loadConfig(box.env, box.project).config).toMatchObject({ host: 'café', impact: { highLines: 1500 } });
});

test.each([...ENCODINGS, ['a line of spaces after it', (text) => `${text}   \n`]])(
  'a diff with %s makes the same change',
  (_, resave) => {
    const box = sandbox();
    box.write('pool.ini', 'host = café\nsize = 10\n');
    box.write(
      'change.diff',
      resave('--- a/pool.ini\n+++ b/pool.ini\n@@ -1,2 +1,2 @@\n host = café\n-size = 10\n+size = 20\n'),
    );
    const { evidence } = box.json(['add', '--from', '-', '--diff', 'change.diff'], { input: JSON.stringify(anAsk()) });
    expect(evidence.files[0].diff).toBe('@@ -1,2 +1,2 @@\n host = café\n-size = 10\n+size = 20\n');
  },
);

test.each([
  ['no-break spaces', 'kind: edit\ntitle:\u00a0Go?\nwhy: Now.\n', /line 2.*U\+00A0/s],
  ['a repeated key in JSON', '{"kind": "edit",\n"kind": "choice"}', /repeats the key "kind" at line 2/],
  ['a mistake inside a fence', '```yaml\nkind: edit\nkind: edit\n```\n', /line 3/],
  ['an old Windows encoding', Buffer.from('title: café\n', 'latin1'), /UTF-8/],
])('input with %s is refused with the cause', (_, input, cause) => {
  expect(sandbox().run(['add', '--from', '-'], { input })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(cause),
  });
});

test('store.json is not read through a link, and a FIFO there hangs nothing', () => {
  const { box } = scene(sandbox());
  const file = join(box.store, 'store.json');
  renameSync(file, join(box.home, 'outside.json'));
  symlinkSync(join(box.home, 'outside.json'), file);
  expect(box.run(['list'])).toMatchObject({ status: 1, stderr: expect.stringContaining('link') });
  rmSync(file);
  execFileSync('mkfifo', [file]);
  expect(box.run(['list'])).toMatchObject({ status: 1, stderr: expect.stringContaining('not a regular file') });
});
