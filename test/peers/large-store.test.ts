import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { generate } from '../bench/generate';
import { minutesLater } from '../support/clock';
import { paired } from '../support/proof';
import { preloading } from '../support/records';
import { replica } from '../support/replica';
import { sandbox, until } from '../support/sandbox';
import { sshd } from '../support/sshd';

// A sync of a large store looks at few of its files, so each way in which one can change must still be noticed.

const [DAYS, EACH] = [30, 40];
const DAY = 86_400_000;

/** Two machines in step, with no cache in common. */
async function pair(way) {
  const [laptop, gpu1] = paired(...['laptop', 'gpu1'].map((host) => sandbox({ host })));
  const { person } = replica(laptop, 'laptop', Date.now, laptop.store);
  for (let day = DAYS; day > 0; day--) generate(person, EACH, 0, Date.now() - day * DAY);
  const closed = fs.readdirSync(join(laptop.store, 'needs')).map((file) => file.slice(0, -'.yaml'.length));
  const open = laptop.add().id;
  fs.cpSync(laptop.store, gpu1.store, { recursive: true });
  // A host knows its open needs from its index.
  gpu1.ok(['list']);
  const server = way === 'ssh' ? (await sshd(gpu1)).admit(laptop) : undefined;
  laptop.configure({ peers: [server ? 'ssh://gpu1' : gpu1.store] });
  /** Runs a sync, with the same additions to the environment at both ends. */
  const sync = (options = {}) => {
    server?.configure({ env: options.env });
    return laptop.run(['sync', '--json'], options).json;
  };
  sync();
  sync();
  return { laptop, gpu1, closed, open, sync };
}

/** The files of needs and rulings that a sync reads and looks at, and its listings of their folders, at both ends. */
function costOf({ laptop, sync }) {
  const COUNT_FILE = laptop.write('counts', '');
  const { peers } = sync({ env: { COUNT_FILE, NODE_OPTIONS: preloading('count-files.cjs') } });
  const count = (word) => laptop.read(COUNT_FILE).split(word).length - 1;
  return { ...peers[0], read: count('read'), looked: count('looked'), listed: count('listed') };
}

const fileOf = (box, id) => join(box.store, `needs/${id}.yaml`);
const edited = (box, id) => box.read(fileOf(box, id)).replace(/(by cursor|in Redis)\?/, 'otherwise?');
const editInPlace = (box, id) => box.write(fileOf(box, id), edited(box, id));
const openIn = (box, options) => box.json(['list'], options).needs.map(({ id }) => id);

/** As Syncthing, an editor or an older release does. */
function replace(box, id) {
  fs.renameSync(box.write(join(box.store, 'needs/.new'), edited(box, id)), fileOf(box, id));
}

describe.each(['a folder', 'ssh'])('with %s', { timeout: 180_000 }, (way) => {
  test('an idle sync reads no record, and one change costs a day of them', async () => {
    const both = await pair(way);
    const idle = costOf(both);
    expect(idle).toMatchObject({ error: null, read: 0, listed: 0 });
    // Of 4,800 files. The rolling scan's share is in it.
    expect(idle.looked).toBeGreaterThan(0);
    expect(idle.looked).toBeLessThan(800);
    const { id } = both.laptop.add({ title: 'Another?' });
    const one = costOf(both);
    expect(one.sent).toEqual([`needs/${id}.yaml`]);
    expect(one.read).toBeLessThan(20);
    expect(one.looked).toBeLessThan(800);
  });

  test("what a folder's times show, and any edit of an open need, is carried by the next sync", async () => {
    const { laptop, gpu1, closed, open, sync } = await pair(way);
    editInPlace(gpu1, open);
    expect(sync().peers[0].received).toEqual([`needs/${open}.yaml`]);
    replace(gpu1, closed[0]);
    replace(laptop, closed[100]);
    const lost = join(laptop.store, 'rulings', fs.readdirSync(join(laptop.store, 'rulings'))[200]);
    fs.rmSync(lost);
    fs.writeFileSync(fileOf(gpu1, `${closed[300]}.sync-conflict-1`), edited(gpu1, closed[300]));
    sync();
    const reopened = [closed[0], closed[100], closed[300], open];
    expect(openIn(laptop).sort()).toEqual(reopened);
    expect(openIn(gpu1)).toEqual(expect.arrayContaining(reopened.slice(1)));
    expect(fs.existsSync(lost)).toBe(true);
  });

  test('edits in place of closed needs, at either end, are all carried within ten minutes', async () => {
    const { laptop, gpu1, closed, sync } = await pair(way);
    const ids = closed.filter((_, at) => at % EACH === 0);
    for (const [at, id] of ids.entries()) editInPlace(at % 2 ? laptop : gpu1, id);
    const carried = () =>
      ids.filter((id) => [laptop, gpu1].every((box) => box.read(fileOf(box, id)).includes('otherwise')));
    sync();
    expect(carried().length).toBeLessThan(ids.length / 2);
    sync(minutesLater(9.5));
    expect(carried()).toEqual(ids);
    expect(openIn(laptop, minutesLater(9.5))).toEqual(expect.arrayContaining(ids));
  });

  test('a peer that cannot be read is not in step, whatever the cache holds', async () => {
    const { gpu1, closed, sync } = await pair(way);
    const [folder, away] = [join(gpu1.store, 'needs'), join(gpu1.home, 'away')];
    fs.renameSync(folder, away);
    fs.symlinkSync(away, folder);
    expect(sync().peers[0].error.message).toContain('cannot be read');
    fs.rmSync(folder);
    fs.renameSync(away, folder);
    const file = `rulings/${closed[0]}.yaml`;
    gpu1.write(join(gpu1.store, file), 'key: y');
    for (let time = 0; time < 2; time++)
      expect(sync()).toMatchObject({ peers: [{ error: null }], unreadable: [{ file }] });
  });
});

test('a lost page of hashes hides no change', async () => {
  const { laptop, gpu1, closed, sync } = await pair('a folder');
  const stores = join(laptop.home, '.cache/needs/stores');
  const pages = fs.readdirSync(stores, { recursive: true }).filter((file) => /hashes\/page-\d{6}$/.test(file));
  expect(pages.length).toBeGreaterThan(DAYS);
  for (const page of pages) fs.writeFileSync(join(stores, page), 'damaged');
  replace(gpu1, closed[0]);
  expect(sync().peers[0].received).toEqual([`needs/${closed[0]}.yaml`]);
}, 180_000);

test("a link's sweep finds an edit that gave no file event", async () => {
  const { laptop, gpu1, closed } = await pair('a folder');
  // A write through a link in another folder is told to that folder alone.
  const elsewhere = join(gpu1.home, 'elsewhere');
  fs.linkSync(fileOf(gpu1, closed.at(-1)), elsewhere);
  const running = laptop.start(['link', '--json']);
  await until(() => running.stdout.includes('"live"'));
  fs.writeFileSync(elsewhere, edited(gpu1, closed.at(-1)));
  await until(() => laptop.read(fileOf(laptop, closed.at(-1))).includes('otherwise'), 'the sweep', 120_000);
  expect(openIn(laptop)).toContain(closed.at(-1));
}, 180_000);
