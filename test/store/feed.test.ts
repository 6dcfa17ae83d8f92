import * as fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { replaceFile } from '../../src/store/files/write';
import { watchRecords } from '../../src/store/index/watch';
import { NEEDS } from '../../src/store/kinds/all';
import { storeAt } from '../../src/store/store';
import { Feed } from '../../src/system/files/feed';
import { pause } from '../../src/system/sleep';
import { sandbox, until } from '../support/sandbox';

afterEach(() => vi.unstubAllGlobals());

const nameOf = (n) => `27010${n % 4}-0900-${n.toString(16).padStart(4, '0')}.yaml`;

/** A folder too large to be looked at each time, and a feed that knows it. The feed never reads a file. */
function large(count) {
  const box = sandbox();
  const store = storeAt(box.store, box.host, join(box.home, 'cache'), true);
  const folder = join(box.store, 'needs');
  fs.mkdirSync(folder, { recursive: true });
  for (let n = 0; n < count; n++) fs.writeFileSync(join(folder, nameOf(n)), '');
  pause(30);
  const versions = () => {
    const feed = new Feed(store, NEEDS);
    const found = feed.keys().map((key) => feed.version(key));
    feed.save();
    return found;
  };
  versions();
  return { box, store, folder, versions };
}

// Beyond 5,000 files, it first tries a quicker way to list them.
test.each([520, 5100])('its %i names are those of a listing, whoever adds and removes files', (count) => {
  const { store, folder } = large(count);
  const change = fc.tuple(fc.constantFrom('ours', 'add', 'remove'), fc.integer({ min: count - 20, max: count + 40 }));
  const check = (changes, text) => {
    for (const [how, n] of changes) {
      if (how === 'ours') replaceFile(store, `needs/${nameOf(n)}`, '');
      else if (how === 'add') fs.writeFileSync(join(folder, nameOf(n)), '');
      else fs.rmSync(join(folder, nameOf(n)), { force: true });
    }
    const [feed, listed] = [new Feed(store, NEEDS), fs.readdirSync(folder)];
    expect(feed.keys().flatMap((key) => feed.files(key))).toEqual(listed);
    expect(feed.filesWith(text)).toEqual(listed.filter((file) => file.includes(text)));
    const start = `270101-0900-${count > 4096 ? 1 : 0}${text}`;
    expect(feed.filesFrom(start)).toEqual(listed.filter((file) => file.startsWith(start)));
  };
  fc.assert(fc.property(fc.array(change, { maxLength: 3 }), fc.stringMatching(/^[0-2]{0,2}$/), check), {
    seed: 23,
    numRuns: 40,
  });
});

test('only the page of a changed file gets another version, and a lone replaced file is found by the next turn', () => {
  const { box, store, folder, versions } = large(2100);
  const changedPages = (change) => {
    const before = versions();
    change();
    pause(30);
    return versions().flatMap((version, page) => (version === before[page] ? [] : page));
  };
  expect(changedPages(() => replaceFile(store, `needs/${nameOf(1)}`, 'ours'))).toEqual([1]);
  expect(changedPages(() => fs.rmSync(join(folder, nameOf(2))))).toEqual([2]);
  const replace = () => {
    fs.renameSync(box.write(join(folder, '.new'), 'theirs'), join(folder, nameOf(0)));
    new Feed(store, NEEDS).takeTurns();
  };
  expect(changedPages(replace)).toEqual([0]);
});

test.each(['linux', 'darwin'])('on %s, a watch tells of each way in which a file can change', async (platform) => {
  vi.stubGlobal('process', Object.create(process, { platform: { value: platform } }));
  const { store, folder } = large(520);
  const told = new Set();
  const stop = watchRecords(store, (files) => files.map((file) => told.add(file)));
  const names = [nameOf(1), nameOf(2), nameOf(600), nameOf(3).replace('.yaml', ' (1).yaml')];
  fs.rmSync(join(folder, names[0]));
  for (const name of names.slice(1)) fs.writeFileSync(join(folder, name), 'new');
  await until(() => told.size >= names.length).finally(stop);
  expect([...told].sort()).toEqual(names.map((name) => `needs/${name}`).sort());
});
