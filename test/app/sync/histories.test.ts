import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { boardItems, heldItem, openBoard } from '../../../src/app/board/read';
import { dropLine, moveLine, popEntry, pushEntry, putLine } from '../../../src/app/board/write';
import { addNeed } from '../../../src/app/needs/add';
import { ackNeed, restampNeed } from '../../../src/app/needs/asker';
import { takeDueDefaults } from '../../../src/app/needs/defaults';
import { listNeeds } from '../../../src/app/needs/list';
import { holdNeed, ruleOnNeed, withdrawNeed } from '../../../src/app/needs/rule';
import { showNeed } from '../../../src/app/needs/show';
import { changeSet } from '../../../src/app/substates/change';
import { syncStore } from '../../../src/app/sync/sync';
import { checkStore } from '../../../src/app/upkeep/check';
import { formatAddress } from '../../../src/peers/ssh/address';
import { agePushes, GIT_KEY } from '../../support/git-remote';
import { recordsIn } from '../../support/records';
import { replica } from '../../support/replica';
import { anAsk, filesIn, sandbox } from '../../support/sandbox';
import { sshd } from '../../support/sshd';
import { tally } from '../../support/tally';

// Flushing is not what this tests, and it would take most of the time.
vi.mock('node:fs', async (real) => ({ ...(await real()), fsyncSync: () => {} }));
// Three ids for each minute, so that hosts often draw the same.
vi.mock('../../../src/app/needs/draft-need', async (real) => {
  const module = await real();
  const draftNeed = (...args) => {
    const draft = module.draftNeed(...args);
    return { ...draft, need: { ...draft.need, id: `270105-0900-000${Number(args[1].title.slice(4)) % 3}` } };
  };
  return { ...module, draftNeed };
});

const START = Date.parse('2027-01-05T00:00:00Z');
const HOSTS = ['desk', 'laptop', 'server'];

/** What happened, to hold the stores against. */
class History {
  elapsed = 0;
  serial = 0;
  asks = [];
  withdrawn = new Set();
  ruledByPerson = new Set();
  rulingFiles = new Set();
  pushed = [];
  popped = new Set();
  droppedValues = new Set();
}

function someNeed({ person }, pick) {
  const { needs } = listNeeds(person, { all: true });
  return needs[pick % needs.length];
}

const NOTHING_TO_DO = Symbol('the store holds nothing to act on');
const nameOf = (need) => need.why;
const onNeed = (act) => (at, history, pick) => {
  const need = someNeed(at, pick);
  return need ? act(at, need, history, pick) : NOTHING_TO_DO;
};

const STEPS = {
  add(at, history, pick) {
    const why = `Reason ${history.serial}`;
    const optional = pick % 2 ? { default: 'y', decideBy: '5m' } : {};
    addNeed(at.agent, anAsk({ title: `Ask ${pick}`, why, ...optional }));
    history.asks.push(why);
  },
  rule: onNeed((at, need, history, pick) => {
    ruleOnNeed(at.person, need, { key: pick % 2 ? 'y' : 'n', change: true });
    history.ruledByPerson.add(nameOf(need));
  }),
  hold: onNeed((at, need, history) => {
    holdNeed(at.person, need);
    history.ruledByPerson.add(nameOf(need));
  }),
  withdraw: onNeed((at, need, history) => {
    withdrawNeed(at.person, need);
    history.withdrawn.add(nameOf(need));
  }),
  /** An agent acknowledges a ruling, which the person gives first if there is none. */
  ack: onNeed((at, need, history) => {
    if (!need.ruling) {
      ruleOnNeed(at.person, need, { key: 'y', change: true });
      history.ruledByPerson.add(nameOf(need));
    }
    ackNeed(at.agent, need);
  }),
  restamp: onNeed((at, need) => restampNeed(at.agent, need)),
  editByHand: onNeed((at, need, history) => {
    const file = join(at.dir, `needs/${need.id}.yaml`);
    if (existsSync(file))
      writeFileSync(file, readFileSync(file, 'utf8').replace(/^title: .*/m, `title: Edit ${history.serial}`));
  }),
  defaults(at, history) {
    history.elapsed += 6 * 60_000;
    takeDueDefaults(at.person);
  },
  set: (at, history) =>
    changeSet(at.person, { action: 'set', states: [{ name: `S${history.serial}`, description: 'd' }] }),
  clear: (at) => changeSet(at.agent, { action: 'clear' }),
  put: (at, history, pick) => putLine(openBoard(at.person), `k${pick % 2}`, `value ${history.serial}`),
  move(at, _, pick) {
    const keys = boardItems(openBoard(at.person)).items.flatMap(({ key }) => (key === 'todo' ? [] : [key]));
    if (keys.length === 0) return NOTHING_TO_DO;
    return moveLine(openBoard(at.person), keys[pick % keys.length], `k${pick % 3}`);
  },
  drop(at, history, pick) {
    const held = heldItem(openBoard(at.person), `k${pick % 3}`);
    if (dropLine(openBoard(at.person), `k${pick % 3}`) && held.value) history.droppedValues.add(held.value);
  },
  push(at, history) {
    pushEntry(openBoard(at.agent), 'todo', `entry ${history.serial}`);
    history.pushed.push(`entry ${history.serial}`);
  },
  pop: (at, history) => history.popped.add(popEntry(openBoard(at.agent), 'todo')),
  sync: (at, _, __, other) => syncStore(at.person, [other.target]),
  fold: (at) => syncStore(at.person),
  /** As a sync tool does it: each file goes across, and one that differs arrives as a conflict copy. */
  carry(at, history, _, other) {
    const theirs = recordsIn(other.dir);
    for (const [file, text] of Object.entries(recordsIn(at.dir))) {
      const to = file in theirs ? file.replace(/(\.\w+)$/, `.sync-conflict-${history.serial}$1`) : file;
      mkdirSync(dirname(join(other.dir, to)), { recursive: true });
      if (theirs[file] !== text) copyFileSync(join(at.dir, file), join(other.dir, to));
    }
  },
};

const step = fc.record({
  name: fc.constantFrom(...Object.keys(STEPS), 'add', 'add', 'sync', 'sync', 'sync', 'push', 'rule', 'put'),
  at: fc.nat(2),
  other: fc.integer({ min: 1, max: 2 }),
  pick: fc.nat(11),
});
const skew = fc.constantFrom(0, 0, 3, -7000, 3_600_000, -86_400_000);
const PAIRS = [
  [0, 1],
  [1, 2],
  [2, 0],
];

function play(replicas, history, steps, cases) {
  for (const { name, at, other, pick } of steps) {
    history.serial++;
    history.elapsed += 10;
    try {
      if (STEPS[name](replicas[at], history, pick, replicas[(at + other) % 3]) !== NOTHING_TO_DO) cases.count(name);
    } catch (error) {
      if (error.code !== 'refused' && error.code !== 'not-found') throw error;
    }
    for (const file of Object.keys(recordsIn(replicas[at].dir)))
      if (file.startsWith('rulings/')) history.rulingFiles.add(file);
  }
}

function expectNothingLost({ person, dir }, history) {
  const { needs, unreadable } = listNeeds(person, { all: true });
  expect(unreadable).toEqual([]);
  expect(needs.map(nameOf).sort()).toEqual(history.asks.toSorted());
  expect(listNeeds(person).needs).toEqual(needs.filter((need) => need.status === 'open'));
  const rulings = needs.flatMap((need) => showNeed(person, need).rulings);
  // The ruling that goes with a withdrawal is not shown, and another host's default may not count here.
  const unshown = Object.values(recordsIn(dir)).filter((text) => /^(withdraws: true|by: default)$/m.test(text));
  expect(rulings.filter(({ by }) => by !== 'default')).toHaveLength(history.rulingFiles.size - unshown.length);
  expect(Object.keys(recordsIn(dir))).toEqual(expect.arrayContaining([...history.rulingFiles]));
  for (const need of needs) {
    expect(need.status === 'withdrawn').toBe(history.withdrawn.has(nameOf(need)));
    const mine = showNeed(person, need).rulings.filter((ruling) => ruling.by === 'person');
    expect(mine.length > 0).toBe(history.ruledByPerson.has(nameOf(need)));
    if (mine.some((ruling) => !ruling.outdated)) expect(need.ruling?.by).not.toBe('default');
  }
  const { items } = boardItems(openBoard(person));
  const todo =
    items
      .find(({ key }) => key === 'todo')
      ?.value.split('\n')
      .filter(Boolean) ?? [];
  expect(todo.sort()).toEqual(history.pushed.filter((entry) => !history.popped.has(entry)).sort());
  expect(items.filter(({ value }) => history.droppedValues.has(value))).toEqual([]);
  expect(checkStore(person).defects).toEqual([]);
}

/** Each gives the target by which a replica is reached. Those that start programs play fewer histories. */
const CARRIERS = {
  folders: { runs: 60, open: () => (_, dir) => dir },
  ssh: {
    runs: 5,
    async open(box) {
      (await sshd(box)).admit(box, { alias: 'far' });
      return (host, path) => formatAddress({ host: 'far', path, command: `NEEDS_HOST=${host} needs` });
    },
  },
  git: {
    runs: 5,
    // All meet at one remote, so a change needs a second round to reach those who synced before it.
    rounds: 2,
    open: (box) => () => {
      box.git('init', '--quiet', '--bare', join(box.home, 'remote'));
      return `git+${box.home}/remote`;
    },
  },
};

const title = 'any history on three stores with skewed clocks converges over %s, and loses nothing';
test.each(Object.keys(CARRIERS))(title, { timeout: 300_000 }, async (carrier) => {
  const box = sandbox();
  const { runs, open, rounds = 1 } = CARRIERS[carrier];
  const numRuns = Number(process.env.RUNS ?? runs);
  const targetOf = await open(box);
  const cases = tally();
  const order = fc.shuffledSubarray(PAIRS, { minLength: 3 });
  const property = fc.property(
    fc.array(step, { minLength: 15, maxLength: 45 }),
    fc.tuple(skew, skew, skew),
    order,
    (steps, skews, pairs) => {
      for (const folder of [
        ...HOSTS,
        '.cache',
        ...['peers', 'pushes', 'receipts'].map((name) => `.local/state/needs/${name}`),
        'remote',
      ])
        rmSync(join(box.home, folder), { recursive: true, force: true, maxRetries: 5 });
      const history = new History();
      const replicas = HOSTS.map((host, index) => {
        const each = replica(box, host, () => START + history.elapsed + skews[index]);
        const person = { ...each.person, env: { ...each.person.env, PATH: box.bin, NEEDS_GIT_KEY: GIT_KEY } };
        return { ...each, person, target: targetOf(host, each.dir) };
      });
      const syncAll = () =>
        pairs.map(([a, b]) => {
          agePushes(box);
          return syncStore(replicas[a].person, [replicas[b].target]);
        });
      play(replicas, history, steps, cases);
      for (let round = 0; round < rounds; round++)
        expect(syncAll().flatMap(({ peers }) => peers.map(({ error }) => error))).toEqual([null, null, null]);

      const settled = replicas.map(({ dir }) => filesIn(dir));
      for (const each of replicas) expect(recordsIn(each.dir)).toEqual(recordsIn(replicas[0].dir));
      for (const { peers, conflicts } of syncAll())
        expect([peers[0].sent, peers[0].received, conflicts]).toEqual([[], [], []]);
      expect(replicas.map(({ dir }) => filesIn(dir))).toEqual(settled);
      expectNothingLost(replicas[0], history);
    },
  );
  fc.assert(property, {
    seed: Number(process.env.SEED ?? 20270105),
    numRuns,
    endOnFailure: true,
  });
  const counted = numRuns < 30 ? ['add', 'rule', 'sync'] : Object.keys(STEPS);
  cases.expectAtLeast(Object.fromEntries(counted.map((name) => [name, numRuns / 8])));
});
