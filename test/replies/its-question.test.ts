// A reply answers one question, is heard once at most, and the person is told what became of it.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { jobsEnded, statusOf } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { minutesLater } from '../support/clock';
import { laptopFor } from '../support/laptop';
import { stateOf } from '../support/proof';
import { filesIn } from '../support/sandbox';
import { asking, fakeCodex } from './fixture';

const [YES, DROP] = ['Yes, go ahead.', 'Shall I drop the production table?'];
const HELD = { status: 'undelivered', heldBack: true };
const wake = e.taskNotice;

function editJson(box, folder, change) {
  for (const [name, text] of Object.entries(filesIn(join(box.store, folder))))
    if (name.endsWith('.json')) box.write(join(box.store, folder, name), JSON.stringify(change(JSON.parse(text))));
}

describe('it is held back', () => {
  test('once its question has passed, and one command sends it anyway', () => {
    const { box, agent } = asking();
    const { id } = box.json(['reply', 's1', YES]);
    expect(agent.send(e.prompt('Postgres.'), e.stop(DROP)) + agent.send(wake(), e.stop(DROP))).toBe('');
    expect(box.run(['wait', id], { session: 's1' }).status).toBe(4);
    expect(box.json(['status'])).toMatchObject({
      needsYou: 1,
      replies: [HELD],
      blindSpots: [{ cause: 'reply-held-back', mend: `needs reply --send ${id}` }],
    });
    box.ok(['reply', '--send', id]);
    expect(box.run(['reply', '--send', id]).status).toBe(3);
    expect(agent.send(wake())).toContain(YES);
    expect([agent.send(e.stop()), statusOf(box).replies]).toEqual(['', []]);
  });

  test.each([
    [DROP, false],
    ['All 14 tests pass. Want me to push it to main too?', false],
    [e.DONE, true],
  ])('or not, by how the running turn ends: %s', (last, isHeard) => {
    const { box, agent } = asking();
    agent.send(e.prompt());
    box.ok(['reply', 's1', YES]);
    expect(agent.send(e.stop(last)).includes(YES)).toBe(isHeard);
    expect(statusOf(box).replies).toMatchObject(isHeard ? [] : [HELD]);
  });

  test.each([[[]], [[e.prompt()]]])('where a question came between reading and writing', (before) => {
    const { box, agent } = asking();
    if (before.length > 0) agent.send(...before);
    box.ok(['show', 's1']);
    agent.send(e.prompt('Postgres.'), e.stop(DROP));
    expect(box.ok(['reply', 's1', YES]).stdout).toMatch(/held back[\s\S]*production table/);
    expect(agent.send(wake())).toBe('');
  });

  test("where an outsider has put another question in the session's record", () => {
    const { box, agent } = asking();
    agent.send(e.prompt(), e.stop(DROP));
    editJson(box, 'sessions', (record) => ({ ...record, wait: { ...record.wait, text: 'Shall I run the linter?' } }));
    box.ok(['reply', 's1', YES]);
    expect(agent.send(wake())).toBe('');
  });
});

test('an outsider cannot clear a reply, or call it delivered', () => {
  const { box, agent } = asking();
  const { id, at } = box.json(['reply', 's1', 'Do not deploy.']);
  editJson(box, 'replies', (record) => ({
    ...record,
    text: 'Deploy.',
    clearedAt: at,
    deliveredAt: at,
    clears: [{ reply: id }],
  }));
  expect(statusOf(box).replies).toMatchObject([{ status: 'queued', text: 'Do not deploy.' }]);
  expect(agent.send(wake())).toContain('Do not deploy.');
});

test.each([['the store'], ['the state folder'], ['both']])('a backup of %s delivers nothing again', (what) => {
  const { box, agent } = asking();
  box.ok(['reply', 's1', YES]);
  const folders = [what !== 'the state folder' && box.store, what !== 'the store' && stateOf(box)].filter(Boolean);
  for (const folder of folders) fs.cpSync(folder, `${folder}.bak`, { recursive: true, preserveTimestamps: true });
  expect(agent.send(wake())).toContain(YES);
  for (const folder of folders) {
    fs.rmSync(folder, { recursive: true });
    fs.renameSync(`${folder}.bak`, folder);
  }
  expect(agent.send(wake())).toBe('');
  expect(statusOf(box).replies).toMatchObject(what === 'both' ? [HELD] : []);
});

describe('from another host', () => {
  function fleet() {
    const { box: desk, agent } = asking('codex');
    const heard = fakeCodex(desk);
    const { laptop, sync } = laptopFor(desk, true);
    const settle = async (options = {}) => {
      desk.ok(['sync', laptop.store], options);
      await jobsEnded(desk);
      desk.ok(['tick'], options);
      sync();
    };
    sync();
    return { desk, agent, laptop, sync, settle, heard };
  }

  test('a secret reaches the agent, and is in neither store', async () => {
    const { desk, laptop, settle, heard } = fleet();
    laptop.ok(['reply', 's1', `Use ${e.TOKEN}`]);
    await settle();
    expect(heard()).toEqual([`Use ${e.TOKEN}`]);
    expect(JSON.stringify([desk, laptop].map(({ store }) => filesIn(store)))).not.toContain(e.TOKEN.slice(4));
  });

  test('a secret is not sealed to a key that has changed', () => {
    const { desk, laptop, sync } = fleet();
    laptop.ok(['reply', 's1', 'Hello.']);
    fs.rmSync(join(stateOf(desk), 'keys'), { recursive: true });
    desk.ok(['tick']);
    sync();
    expect(laptop.run(['reply', 's1', `Use ${e.TOKEN}`])).toMatchObject({
      status: 3,
      stderr: expect.stringContaining('has changed'),
    });
  });

  test('one that arrives after its question is held, and is sent anyway from where it was written', async () => {
    const { agent, laptop, settle, heard } = fleet();
    const { id } = laptop.json(['reply', 's1', YES]);
    agent.send(e.prompt('Postgres.'), e.stop(DROP));
    await settle();
    expect([heard(), laptop.json(['status']).replies]).toMatchObject([[], [HELD]]);
    laptop.ok(['reply', '--send', id]);
    await settle();
    expect([heard(), statusOf(laptop).replies]).toEqual([[YES], []]);
  });

  test('a clear is not overwritten by a later "accepted"', async () => {
    const { desk, agent, laptop, sync, settle, heard } = fleet();
    agent.send(e.prompt());
    sync();
    const { id } = laptop.json(['reply', 's1', YES]);
    fs.cpSync(laptop.store, desk.store, { recursive: true });
    expect(laptop.json(['reply', '--clear', id]).status).toBe('clearing');
    desk.ok(['tick']);
    sync();
    agent.send(e.stop());
    await settle();
    expect([heard(), statusOf(laptop).replies]).toEqual([[], []]);
    expect(laptop.json(['history']).entries).toMatchObject([{ id, status: 'cleared' }]);
  });

  test('a clear that comes too late says so, until that is seen', async () => {
    const { desk, laptop, settle, heard } = fleet();
    const { id } = laptop.json(['reply', 's1', YES]);
    fs.cpSync(laptop.store, desk.store, { recursive: true });
    desk.ok(['tick']);
    expect(laptop.ok(['reply', '--clear', id]).stdout).toContain('unless desk has delivered it');
    await settle();
    expect([heard(), statusOf(laptop).blindSpots.at(-1)]).toMatchObject([[YES], { cause: 'clear-too-late' }]);
    expect(laptop.json(['reply', '--clear', id]).status).toBe('delivered');
    expect(statusOf(laptop).replies).toEqual([]);
  });

  test.each([
    ['before', true],
    ['with', false],
  ])('one that seemed lost, and came %s its repeat, is heard once', async (_, isFirst) => {
    const { desk, laptop, settle, heard } = fleet();
    laptop.ok(['reply', 's1', YES]);
    if (isFirst) {
      fs.cpSync(laptop.store, desk.store, { recursive: true });
      desk.ok(['tick'], minutesLater(9));
    }
    expect(statusOf(laptop, 11 * 60_000).replies).toMatchObject([{ status: 'undelivered' }]);
    laptop.ok(['reply', 's1', YES], minutesLater(11));
    await settle(minutesLater(9));
    expect(heard()).toEqual([YES]);
  });

  test('one that has expired stays so when the clock goes back', async () => {
    const { laptop, settle, heard } = fleet();
    laptop.ok(['reply', 's1', YES]);
    await settle(minutesLater(11));
    await settle();
    expect([heard(), statusOf(laptop).replies]).toMatchObject([[], [{ why: expect.stringContaining('too late') }]]);
  });
});
