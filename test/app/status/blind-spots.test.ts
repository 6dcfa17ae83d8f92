import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { actionsOf } from '../../../src/domain/inbox/item';
import { spotSubject } from '../../../src/domain/inbox/subject';
import { wordsOf } from '../../../src/domain/text/shell-words';
import { agentIn, jobsEnded, statusOf } from '../../faces/hook/agent';
import { event, permission, prompt, start, stop } from '../../faces/hook/events';
import { minutesLater } from '../../support/clock';
import { sandbox, until } from '../../support/sandbox';
import { serveIn } from '../../support/web';

const MINUTE = 60_000;
const causesOf = (box, later) => statusOf(box, later).blindSpots.map(({ cause }) => cause);

/** Every way to ask for the status names the one blind spot. Gives it. */
function expectBlind(box, cause, options) {
  const { allClear, blindSpots } = box.json(['status'], options);
  expect({ allClear, blindSpots }).toMatchObject({
    allClear: false,
    blindSpots: [{ cause, message: expect.stringMatching(/\w/), mend: expect.stringMatching(/^needs \S/) }],
  });
  const [long, short] = [['status'], ['status', '--short']].map((args) => box.ok(args, options).stdout);
  expect(long).toContain(blindSpots[0].mend);
  for (const text of [long, short]) expect(text).not.toMatch(/^all clear/im);
  return blindSpots[0];
}

function expectMended(box, { mend }, options) {
  box.ok(wordsOf(mend).slice(1), options);
  expect(box.json(['status'], options)).toMatchObject({ allClear: true, blindSpots: [] });
}

function started(options) {
  const box = sandbox(options);
  fs.mkdirSync(box.store, { recursive: true });
  box.ok(['board', 'put', 'note', 'hello']);
  return box;
}

function carry(from, to, folder) {
  fs.cpSync(join(from.store, folder), join(to.store, folder), { recursive: true });
}

describe('a peer', () => {
  function withPeer() {
    const box = started();
    const peer = join(box.home, 'mount');
    fs.mkdirSync(peer);
    box.configure({ peers: [peer] });
    return { box, peer };
  }

  test('that was never synced, or not for 5 minutes, is a blind spot until it is', () => {
    const { box } = withPeer();
    expectMended(box, expectBlind(box, 'peer-never-synced'));
    expect(causesOf(box, 4 * MINUTE)).toEqual([]);
    expectMended(box, expectBlind(box, 'peer-stale', minutesLater(6)), minutesLater(6));
  });

  test('that is now an empty mount point is a blind spot, and is filled only when asked', () => {
    const { box, peer } = withPeer();
    box.ok(['sync']);
    fs.rmSync(peer, { recursive: true });
    fs.mkdirSync(peer);
    for (const command of ['sync', 'tick']) expect(box.run([command]).status).toBe(1);
    expect(fs.readdirSync(peer)).toEqual([]);
    expect(expectBlind(box, 'peer-empty').message).toContain(peer);
    expectMended(box, { mend: 'needs sync --refill' });
  });

  test('whose hosts are all stopped is none', () => {
    const [desk, gpu] = [started(), started({ host: 'gpu' })];
    gpu.ok(['tick']);
    desk.configure({ peers: [gpu.store] });
    desk.ok(['sync']);
    expect(causesOf(desk, 60 * MINUTE)).toEqual(['peer-stale', 'host-silent']);
    desk.ok(['workspace', 'mark', 'gpu', 'stopped']);
    expect(causesOf(desk, 60 * MINUTE)).toEqual([]);
  });
});

describe('another host', () => {
  test('that is silent is a blind spot even with no sessions, until it is marked as stopped', () => {
    const [desk, gpu] = [started(), started({ host: 'gpu' })];
    gpu.ok(['tick']);
    carry(gpu, desk, 'hosts');
    expect(causesOf(desk)).toEqual([]);
    expectMended(desk, expectBlind(desk, 'host-silent', minutesLater(6)), minutesLater(6));
  });

  test('signs off only with nothing open, and is then no blind spot', () => {
    const desk = started();
    const job = sandbox({ host: 'job-17', store: desk.store });
    const { id } = job.add();
    expect(job.run(['tick', '--sign-off'], { session: 's1' }).stderr).toContain('did not sign off');
    job.ok(['withdraw', id], { session: 's1' });
    expect(causesOf(desk, 60 * MINUTE)).toEqual(['host-silent']);
    job.ok(['tick', '--sign-off'], { session: 's1' });
    expect(causesOf(desk, 60 * MINUTE)).toEqual([]);
  });

  test('whose record overtakes a session, a newer report or a need is a blind spot', () => {
    const [desk, gpu] = [started(), started({ host: 'gpu' })];
    const agent = agentIn(gpu);
    const publish = () => {
      gpu.ok(['tick']);
      carry(gpu, desk, 'hosts');
    };
    agent.send(start(), prompt());
    publish();
    expectBlind(desk, 'record-in-transit');
    carry(gpu, desk, 'sessions');
    expect(causesOf(desk)).toEqual([]);
    agent.send(stop());
    publish();
    expect(causesOf(desk)).toEqual(['record-in-transit']);
    carry(gpu, desk, 'sessions');
    gpu.add({}, { session: 'script' });
    publish();
    expect(causesOf(desk)).toEqual(['record-in-transit']);
  });
});

test('a closed need whose file is changed is open in the list at once', () => {
  const box = sandbox();
  const { id } = box.add();
  box.ok(['rule', id, 'y']);
  box.ok(['wait', id], { session: 's1' });
  expect(statusOf(box).allClear).toBe(true);
  box.editRecord(`needs/${id}.yaml`, (need) => Object.assign(need, { title: 'Drop Redis altogether?' }));
  expect(box.json(['status'])).toMatchObject({ allClear: false, needs: [{ id }] });
});

describe('a session', () => {
  test.each([
    ['cut off', (whole) => whole.slice(0, -9)],
    ['too large', (whole) => whole.replace('make clean', 'x'.repeat(40 * 2 ** 20))],
  ])('whose event was %s is a blind spot until it reports again', (_, damage) => {
    const box = sandbox();
    const agent = agentIn(box);
    agent.send(start(), prompt());
    const { env, input } = agent.options(permission());
    expect(box.run(['hook', 'claude'], { env, input: damage(input) }).status).toBe(0);
    expectBlind(box, 'event-lost');
    agent.send(stop());
    expect(causesOf(box)).toEqual([]);
  });

  test('that cannot be told from its event is a blind spot until the person has looked', () => {
    const box = started();
    box.run(['hook', 'claude'], { input: '{"hook_event_name": "PermissionReq' });
    expect(box.run(['dismiss', 'lost-events'], { session: 's1' }).status).toBe(3);
    expectMended(box, expectBlind(box, 'event-lost'));
  });

  test('that has sent only events that we do not know is unknown', () => {
    const box = sandbox();
    const agent = agentIn(box);
    agent.send(event('SomethingNew'));
    expectBlind(box, 'session-unknown');
    agent.send(prompt());
    expect(causesOf(box)).toEqual([]);
  });

  test('is named by its project, and by its whole id in its mend', () => {
    const box = sandbox();
    const agent = agentIn(box, '4ee735f0-78a4-4c81-b59e-c7ef4d21ce99');
    agent.send(event('SomethingNew'));
    expect(expectBlind(box, 'session-unknown')).toMatchObject({
      message: expect.stringMatching(/^The claude session in project on desk /),
      mend: `needs jump ${agent.id}`,
    });
  });

  test('dismissed with its dialog open leaves the count, and the headline says so', () => {
    const box = sandbox();
    const agent = agentIn(box);
    agent.send(start(), prompt(), permission());
    box.ok(['dismiss', 's1']);
    expectBlind(box, 'dialog-dismissed');
    expect(statusOf(box).needsYou).toBe(0);
    expect(box.ok(['status']).stdout.split('\n')[0]).toMatch(/1 .*dismissed/);
    agent.send(stop());
    expect(causesOf(box)).toEqual([]);
  });
});

test("a screen's action mends a peer that was never synced", async () => {
  const box = started();
  fs.mkdirSync(join(box.home, 'shared'));
  box.configure({ peers: [join(box.home, 'shared')] });
  const [spot] = statusOf(box).blindSpots;
  const [action] = actionsOf(spotSubject(spot, []));
  expect([spot.cause, action.label]).toEqual(['peer-never-synced', 'Sync now']);
  const { call } = await serveIn(box);
  const { paths } = (await call('/v1/info')).json;
  await call(`/v1${paths[action.operation]}`, { body: action.input });
  await until(() => statusOf(box).allClear && statusOf(box).hosts[0]?.publishedAt);
  await jobsEnded(box);
});
