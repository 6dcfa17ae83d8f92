import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { agentIn, eventsOf } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { minutesLater } from '../support/clock';
import { dropCopies, paired } from '../support/proof';
import { sandbox } from '../support/sandbox';

const OPTIONAL = { default: 'y', decideBy: '1h' };
const rulingFiles = (box) => fs.readdirSync(join(box.store, 'rulings'));
const waitNow = (box, id, options) => box.run(['wait', id, '--timeout', '0'], { session: 's1', ...options });

function twoHosts(ask) {
  const [desk, laptop] = paired(sandbox(), sandbox({ host: 'laptop' }));
  fs.mkdirSync(laptop.store);
  const sync = () => desk.ok(['sync', laptop.store]).stdout;
  const { id } = desk.add(ask);
  sync();
  return { desk, laptop, sync, id };
}

describe('a ruling that cannot be read', () => {
  test.each([
    ['cut short', (name) => name],
    ['an iCloud placeholder', (name) => `.${name}.icloud`],
    ['a Nextcloud placeholder', (name) => `${name}.nextcloud`],
    ['still downloading', (name) => `.syncthing.${name}.tmp`],
  ])('%s: the earlier ruling is not delivered, acknowledged or applied', (_, standIn) => {
    const box = sandbox();
    box.write('pool.ts', 'size = 10\n');
    const { id } = box.add({ kind: 'edit', evidence: { files: [{ path: 'pool.ts', old: '10', new: '20' }] } });
    box.ok(['rule', id, 'y']);
    const [first] = rulingFiles(box);
    box.ok(['rule', id, 'n', '--change']);
    const name = rulingFiles(box).find((file) => file !== first);
    const [file, other] = [name, standIn(name)].map((each) => join(box.store, 'rulings', each));
    const whole = box.read(file);
    fs.rmSync(file);
    dropCopies(box);
    box.write(other, whole.slice(0, 20));

    const agent = agentIn(box);
    expect([agent.send(e.after()), agent.send(e.after())]).toEqual(['', '']);
    expect(waitNow(box, id)).toMatchObject({ status: 5, stdout: '', stderr: expect.stringContaining(name) });
    for (const command of ['apply', 'ack']) expect(box.run([command, id], { session: 's1' }).status).toBe(3);
    expect(box.json(['status']).unreadable).toMatchObject([{ file: `rulings/${standIn(name)}` }]);

    box.write(file, whole);
    expect(agent.send(e.after())).toContain('chose n');
  });

  test('no default is taken over a placeholder', () => {
    const box = sandbox();
    const { id } = box.add(OPTIONAL);
    box.write(join(box.store, `rulings/.${id}-0123456789ab.yaml.icloud`), '');
    box.makeDue(id);
    expect(box.json(['defaults'])).toMatchObject({ taken: [], left: [{ id }] });
  });

  test('at a peer, it holds back the outcome here too', () => {
    const { desk, laptop, id } = twoHosts();
    desk.configure({ peers: [laptop.store] });
    desk.ok(['rule', id, 'y']);
    const file = desk.write(join(laptop.store, `rulings/${id}-0123456789ab.yaml`), 'id: [');
    desk.run(['sync']);
    expect([agentIn(desk).send(e.after()), waitNow(desk, id).status]).toEqual(['', 5]);
    fs.rmSync(file);
    desk.ok(['sync']);
    expect(agentIn(desk).send(e.after())).toContain('chose y');
  });
});

describe("another host's default", () => {
  test("from a fast clock, it counts once the deadline has passed on the asker's host", () => {
    const { desk, laptop, sync, id } = twoHosts(OPTIONAL);
    expect(laptop.json(['defaults'], minutesLater(180)).taken).toHaveLength(1);
    sync();
    expect(desk.json(['show', id])).toMatchObject({ status: 'open', rulings: [] });
    expect(desk.json(['list']).needs).toHaveLength(1);
    expect([agentIn(desk).send(e.after()), waitNow(desk, id).status]).toEqual(['', 5]);

    expect(desk.json(['list'], minutesLater(61)).needs).toEqual([]);
    for (const _ of [1, 2]) desk.ok(['tick'], minutesLater(61));
    expect(agentIn(desk, 's1', minutesLater(61)).send(e.after())).toContain('the default y');
    expect([desk, laptop].map((box) => eventsOf(box, 'need.defaulted').length)).toEqual([1, 0]);
  });

  test('from a copy with the old deadline, it leaves the need open on both', () => {
    const { desk, laptop, sync, id } = twoHosts(OPTIONAL);
    desk.editRecord(`needs/${id}.yaml`, (need) => Object.assign(need, { decideBy: '2099-01-01T00:00:00Z' }));
    laptop.ok(['defaults'], minutesLater(61));
    sync();
    for (const box of [desk, laptop]) expect(box.json(['show', id], minutesLater(62)).status).toBe('open');
  });

  test('taken on both hosts, it is shown and announced once', () => {
    const { desk, laptop, sync, id } = twoHosts(OPTIONAL);
    for (const box of [laptop, desk]) box.ok(['defaults'], minutesLater(61));
    sync();
    desk.ok(['tick'], minutesLater(62));
    for (const box of [desk, laptop]) expect(box.json(['show', id]).rulings).toMatchObject([{ host: 'desk' }]);
    expect([desk, laptop].flatMap((box) => eventsOf(box, 'need.defaulted'))).toHaveLength(1);
  });
});

describe("the person's rulings on two hosts", () => {
  test.each([
    [
      ['rule', 'y'],
      ['rule', 'n'],
    ],
    [['rule', 'y'], ['hold']],
    [
      ['rule', '--note', 'One'],
      ['rule', '--note', 'Two'],
    ],
  ])('%j against %j reopens the need, until a ruling in sight of both', (...sides) => {
    const { desk, laptop, sync, id } = twoHosts(OPTIONAL);
    for (const [at, [command, ...rest]] of sides.entries()) [desk, laptop][at].ok([command, id, ...rest]);
    expect(sync()).toContain(`${id} has opposite rulings`);
    for (const box of [desk, laptop]) {
      const rulings = [
        { disputed: true, inForce: false },
        { disputed: true, inForce: false },
      ];
      expect(box.json(['show', id])).toMatchObject({ status: 'open', ruling: null, disputed: true, rulings });
      expect(box.ok(['conflicts']).stdout).not.toContain('No conflicts');
    }
    expect(desk.ok(['show', id]).stdout).toMatch(/on desk, disputed.*on laptop, disputed/s);
    expect(waitNow(desk, id, minutesLater(61)).status).toBe(5);
    laptop.ok(['rule', id, 'n']);
    sync();
    expect(desk.json(['show', id])).toMatchObject({ status: 'ruled', ruling: { key: 'n' }, disputed: false });
  });

  test('an agent that had one of them is told that it no longer counts', () => {
    const { desk, laptop, sync, id } = twoHosts();
    const agent = agentIn(desk);
    desk.ok(['rule', id, 'y']);
    laptop.ok(['rule', id, 'n']);
    agent.send(e.after());
    sync();
    expect(agent.send(e.after())).toMatch(/is open again.*takes back the earlier ruling/);
    expect(agent.send(e.after())).toBe('');
  });

  test('where they agree, the need is ruled and both notes arrive', () => {
    const { desk, laptop, sync, id } = twoHosts();
    const agent = agentIn(desk);
    laptop.ok(['rule', id, 'y', '--note', 'Staging first']);
    desk.ok(['rule', id, 'y', '--note', 'Go']);
    agent.send(e.after());
    sync();
    expect(agent.send(e.after())).toContain('Staging first');
    expect(desk.json(['show', id])).toMatchObject({ status: 'ruled', seen: true });
  });

  test('those of the first release keep the order of the clocks', () => {
    const { desk, laptop, sync, id } = twoHosts();
    for (const [box, key] of [
      [desk, 'y'],
      [laptop, 'n'],
    ]) {
      box.configure({ trustStore: true });
      box.ok(['rule', id, key]);
      box.editRecord(`rulings/${rulingFiles(box)[0]}`, (ruling) => delete ruling.inSight);
    }
    sync();
    expect(desk.json(['show', id])).toMatchObject({ status: 'ruled', ruling: { key: 'n' } });
  });
});
