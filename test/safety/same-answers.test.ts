import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readHistory } from '../../src/app/history/history';
import { addNeed, amendNeed } from '../../src/app/needs/add';
import { ackNeed } from '../../src/app/needs/asker';
import { listNeeds } from '../../src/app/needs/list';
import { commentOnNeed, holdNeed, ruleOnNeed, withdrawNeed } from '../../src/app/needs/rule';
import { showNeed } from '../../src/app/needs/show';
import { fleetStatus } from '../../src/app/status/status';
import { syncStore } from '../../src/app/sync/sync';
import { totalOf } from '../../src/domain/sessions/roll-up';
import { DAY, iso } from '../../src/domain/time';
import { generate } from '../bench/generate';
import { putAnswers, putSession } from '../support/past';
import { replica } from '../support/replica';
import { anAsk, sandbox } from '../support/sandbox';

const TITLES = ['Page list 3 by cursor?', 'Use Redis?', 'Drop the index?'];

/** Park and Miller's generator. */
function seeded(seed) {
  let state = seed * 7919;
  return (list) => {
    state = (state * 48_271) % 2_147_483_647;
    return list[state % list.length];
  };
}

/** `each` closed needs on each of four days, a few defaults and open needs, and a peer that is in step. */
function world(each) {
  const box = sandbox();
  const now = Date.now();
  const { person, agent, dir } = replica(box, 'desk', () => Date.now());
  for (let day = 4; day > 0; day--) generate(agent, each, day === 1 ? 3 : 0, now - day * DAY, 2);
  for (let n = 0; n < 5; n++) putSession(person.store, `ended-${n}`);
  putAnswers(person.store, 3);
  const peer = join(box.home, 'peer');
  fs.cpSync(dir, peer, { recursive: true });
  return { box, person, agent, dir, peer };
}

function attempt(work) {
  try {
    return work();
  } catch (error) {
    return error.message;
  }
}

/** Every answer that comes from the cache. */
function answersOf({ person, agent, peer }, cache, shown, now) {
  const withCache = (context) => ({
    ...context,
    now: () => now,
    env: { ...context.env, XDG_CACHE_HOME: cache },
    store: { ...context.store, cache: join(cache, 'own') },
  });
  const [context, asker] = [person, agent].map(withCache);
  const counts = (status) => [status.needsYou, totalOf(status, 'defaulted'), totalOf(status, 'undelivered')];
  const status = fleetStatus(context);
  expect(counts(fleetStatus(context, { countsDefaults: true }))).toEqual(counts(status));
  const repeat = (title) =>
    addNeed(asker, anAsk({ title, default: 'y', decideBy: '2h' }), { dryRun: true }).view.earlier;
  return JSON.parse(
    JSON.stringify({
      list: listNeeds(context),
      status,
      show: attempt(() => showNeed(context, shown.slice(3))),
      history: readHistory(context, { limit: 12, peek: true }),
      withdrawn: readHistory(context, { status: 'withdrawn', peek: true }),
      search: readHistory(context, { search: 'redis', peek: true }),
      repeats: TITLES.map((title) => attempt(() => repeat(title))),
      sync: syncStore(context, [peer], { dryRun: true }),
    }),
  );
}

/** Each takes the id of a need, and may be refused. */
function changesIn({ box, person, agent, dir, peer }, pick) {
  const fileOf = (id, root = dir) => join(root, `needs/${id}.yaml`);
  const retitled = (file) => fs.readFileSync(file, 'utf8').replace(/^title: .*/m, `title: ${pick(TITLES)}`);
  const replace = (file, text) => fs.renameSync(box.write(join(file, '../.new'), text), file);
  const rulingOf = (id) =>
    join(
      dir,
      'rulings',
      fs.readdirSync(join(dir, 'rulings')).find((file) => file.startsWith(id)),
    );
  const ours = {
    add: () => addNeed(agent, anAsk({ title: pick(TITLES) })),
    rule: (id) => ruleOnNeed(person, id, { key: pick(['y', 'n']), change: true }),
    hold: (id) => holdNeed(person, id),
    comment: (id) => commentOnNeed(person, id, 'Why not Redis?'),
    amend: (id) => amendNeed(agent, id, { title: pick(TITLES) }),
    withdraw: (id) => withdrawNeed(agent, id),
    ack: (id) => ackNeed(agent, id),
    seeDefaults: () => readHistory(person, { newDefaults: true, limit: 1 }),
    sync: () => syncStore(person, [peer]),
  };
  const others = {
    addFile: () => generate(agent, 1, 1, Date.now() - pick([1, 2, 9]) * DAY),
    replace: (id) => replace(fileOf(id), retitled(fileOf(id))),
    replaceAtPeer: (id) => replace(fileOf(id, peer), retitled(fileOf(id, peer))),
    remove: (id) => fs.rmSync(fileOf(id)),
    removeRuling: (id) => fs.rmSync(rulingOf(id)),
    damage: (id) => replace(fileOf(id), '{ broken'),
    conflictCopy: (id) => fs.writeFileSync(fileOf(`${id}.sync-conflict-1`), retitled(fileOf(id))),
    editInPlace: (id) => fs.writeFileSync(fileOf(id), retitled(fileOf(id))),
    editWithOldTime: (id) => {
      const { atime, mtime } = fs.statSync(fileOf(id));
      fs.writeFileSync(fileOf(id), fs.readFileSync(fileOf(id), 'utf8').replace('cursor?', 'curses?'));
      fs.utimesSync(fileOf(id), atime, mtime);
    },
    reviveSession: () =>
      putSession(person.store, `ended-${pick([0, 1, 2])}`, { state: 'waiting', since: iso(Date.now()) }),
  };
  return { ...ours, ...others };
}

// Up to 500 files, a folder is looked at whole each time. Beyond that, its feed is kept in the cache.
test.each([
  { size: 'small', each: 6, seed: 1, compareEvery: 2 },
  { size: 'small', each: 6, seed: 2, compareEvery: 2 },
  { size: 'large', each: 130, seed: 3, compareEvery: 13 },
])('a $size store gives every answer alike with and without its cache (seed $seed)', ({ each, seed, compareEvery }) => {
  const pick = seeded(seed);
  const machine = world(each);
  const { box, dir, person } = machine;
  const cache = join(box.home, '.cache');
  // The operations that write must share the cache that is under test.
  for (const context of [person, machine.agent]) context.store = { ...context.store, cache: join(cache, 'own') };
  const changes = changesIn(machine, pick);
  const done = new Set();
  const history = [];
  const names = [...Object.keys(changes), ...Object.keys(changes).map(() => pick(Object.keys(changes))), 'add'];
  for (const [step, name] of names.entries()) {
    const ids = fs.readdirSync(join(dir, 'needs')).flatMap((file) => /^[\d-]+\w{4}(?=\.yaml$)/.exec(file) ?? []);
    const id = pick([pick(ids), pick(ids.slice(-6))]);
    history.push(`${name} ${id}`);
    attempt(() => {
      changes[name](id);
      done.add(name);
    });
    // In a large store, an edit in place of a closed need waits for its page's turn, or for the need to be shown.
    if (each > 100 && name.startsWith('edit')) attempt(() => showNeed(person, id));
    const now = Date.now();
    const cached = answersOf(machine, cache, id, now);
    if (step % compareEvery === compareEvery - 1)
      expect(cached, history.join('\n')).toEqual(answersOf(machine, join(box.home, `empty-${step}`), id, now));
  }
  expect(done.size).toBeGreaterThan(12);
});
