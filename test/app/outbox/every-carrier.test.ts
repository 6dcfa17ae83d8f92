import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { takeHookEvent } from '../../../src/app/hooks/take-event';
import { claimForPlugin, takePluginReport, wakeIdleSessions } from '../../../src/app/outbox/carriers';
import { MESSAGE_KINDS, pendingFor } from '../../../src/app/outbox/kinds';
import { wakeOnce } from '../../../src/app/outbox/outbox';
import { acceptReply, newReply } from '../../../src/app/sessions/replies';
import { clientNamed } from '../../../src/clients/all';
import { StateFolder } from '../../../src/system/state/folder';
import { agentIn, contextOf, jobsEnded, statusOf } from '../../faces/hook/agent';
import * as e from '../../faces/hook/events';
import { fakeCodex } from '../../replies/fixture';
import { sandbox } from '../../support/sandbox';

const WORDS = 'Mind the quota.';
const KILL = join(import.meta.dirname, '../../support/kill-at-step.cjs');

function idleSession(client = 'claude', env = {}) {
  const box = sandbox();
  onTestFinished(() => jobsEnded(box));
  const agent = agentIn(box, 's1', { client, env });
  agent.send(e.prompt(), e.stop());
  return { box, agent, client };
}

function queue(box, fields) {
  const context = contextOf(box);
  const { host } = context.store;
  return acceptReply(context, newReply(context, { host, from: host, sessionId: 's1', text: WORDS, ...fields }));
}

const SENDERS = {
  ruling: (box) => box.ok(['rule', box.add().id, 'y', '--note', WORDS]),
  comment: (box) => box.ok(['comment', box.add().id, WORDS]),
  reply: (box) => box.ok(['reply', 's1', WORDS]),
  "dialog's note": (box) => queue(box, { dialogId: `d-${'0'.repeat(24)}` }),
};

const pending = (box) => [...pendingFor(contextOf(box), 's1', MESSAGE_KINDS, 'full')];
const timesTold = (texts) => texts.join('\n').split(WORDS).length - 1;
const twice = (box, args, options) => Promise.all([1, 2].map(() => box.start(args, options).done));
const refuse = () => {
  throw new Error('the pipe is closed');
};

function hookHere({ box, client }, payload, tell) {
  const given = contextOf(box);
  const context = { ...given, caller: { ...given.caller, role: 'agent', sessionId: 's1' } };
  const event = clientNamed(client).readEvent({ session_id: 's1', cwd: box.project, ...payload }, box.env);
  takeHookEvent(context, clientNamed(client), event, tell);
}

/** `fail` makes one try that fails. `race` makes two at once, and gives all that the model has heard of them. */
const CARRIERS = {
  "a hook's output": {
    session: () => idleSession(),
    fail: (session) => expect(() => hookHere(session, e.taskNotice(), refuse)).toThrow('closed'),
    async race({ box, agent }) {
      return (await twice(box, ['hook', 'claude'], agent.options(e.taskNotice()))).map(({ stdout }) => stdout);
    },
  },
  'the wake hook': {
    session: () => idleSession(),
    fail: ({ box }) => expect(() => wakeOnce(contextOf(box), pending(box)[0], refuse)).toThrow('closed'),
    async race({ box, agent }) {
      const hooks = [1, 2].map(() => box.start(['hook', 'wake', '--wait'], agent.options(e.stop())));
      const ends = hooks.map(({ done }) => done);
      await Promise.any(ends.map(async (end) => expect((await end).status).toBe(2)));
      // The other leaves only if it was superseded. One that came after the wake stays for the next message.
      await Promise.race([Promise.all(ends), setTimeout(3000)]);
      for (const { child } of hooks) child.kill('SIGKILL');
      const wakes = await Promise.all(ends);
      expect(wakes.map(({ status }) => status ?? 0).sort()).toEqual([0, 2]);
      return [...wakes.map(({ stderr }) => stderr), agent.send(e.taskNotice())];
    },
  },
  'a call to the client': {
    session: () => idleSession('codex'),
    // There is no `codex` on the PATH yet.
    async fail({ box }) {
      await jobsEnded(box);
      await wakeIdleSessions(contextOf(box));
    },
    async race({ box, agent }) {
      const calls = fakeCodex(box);
      await twice(box, ['job'], { input: JSON.stringify({ type: 'wake' }) });
      expect(calls()).toHaveLength(1);
      return [...calls(), agent.send(e.prompt())];
    },
  },
  "a client's plugin": {
    session: () => idleSession('claude', { NEEDS_REPLY_PLUGIN: '1' }),
    // A plugin cannot start a turn while one runs.
    fail({ box, agent }) {
      hookHere({ box, client: 'claude' }, e.before(), refuse);
      expect(claimForPlugin(contextOf(box), 's1').ids).toEqual([]);
      hookHere({ box, client: 'claude' }, e.failure('overloaded'), refuse);
      expect(agent.record().state).not.toBe('running');
    },
    async race({ box, agent }) {
      const offers = (await twice(box, ['hook', 'reply'], agent.options({}))).map(({ stdout }) => JSON.parse(stdout));
      for (const { ids } of offers) box.ok(['hook', 'reply'], agent.options({ ids, failure: '' }));
      // It speaks only the person's words. All else comes with the next turn's hook.
      return [...offers.map(({ text }) => text), agent.send(e.prompt())];
    },
  },
};

describe.each(Object.entries(SENDERS))('a %s', (_, send) => {
  test.each(Object.entries(CARRIERS))('outlasts a failure of %s, and is then told once', async (_, carrier) => {
    const session = carrier.session();
    const { box, agent } = session;
    send(box);
    await carrier.fail(session);
    expect(pending(box)).toHaveLength(1);
    expect(timesTold(await carrier.race(session))).toBe(1);
    expect(pending(box)).toEqual([]);
    expect(statusOf(box)).toMatchObject({ undelivered: [], replies: [] });
    expect([agent.send(e.after()), agent.send(e.stop())]).toEqual(['', '']);
  });
});

test.each(['ruling', 'reply'])('a %s is never lost in silence, wherever its hook is killed', (name) => {
  for (let step = 1, isConfirmed = false; !isConfirmed; step++) {
    const session = idleSession();
    const { box, agent } = session;
    SENDERS[name](box);
    const { env, input } = agent.options(e.taskNotice());
    const killing = { ...env, NODE_OPTIONS: `--require ${KILL}`, KILL_AT_STEP: String(step) };
    const { stdout, signal } = box.run(['hook', 'claude'], { env: killing, input });
    const { undelivered, replies } = statusOf(box);
    isConfirmed = undelivered.length + replies.length === 0;
    expect(isConfirmed ? stdout : signal).toContain(isConfirmed ? WORDS : 'SIGKILL');
    // Spares the wait for the dead hook's lock to go stale.
    rmSync(join(box.store, 'locks'), { recursive: true, force: true });
    const heard = [stdout];
    for (const event of [e.taskNotice(), e.stop()]) hookHere(session, event, (texts) => heard.push(...texts));
    if (name === 'reply') expect(timesTold(heard)).toBeLessThan(2);
    if (timesTold(heard) === 0) expect(statusOf(box, 60_000).replies).toMatchObject([{ status: 'undelivered' }]);
    expect(pending(box)).toEqual([]);
  }
});

test("replies keep their order where they do not fit in one hook's output", () => {
  const { box, agent } = idleSession();
  for (const text of ['a'.repeat(5000), 'b'.repeat(5000), 'Last.']) box.ok(['reply', 's1', text]);
  expect(agent.send(e.taskNotice())).toMatch(/^(?!.*(bbb|Last)).*aaa/);
  expect(agent.send(e.stop())).toMatch(/bbb.*Last/);
});

test('what release 1.1 left in the state folder is delivered, and a wake that it sent is not sent again', () => {
  const { box, agent } = idleSession();
  const context = contextOf(box);
  const { host } = context.store;
  const reply = newReply(context, { host, from: host, sessionId: 's1', text: WORDS });
  box.write(join(box.home, `.local/state/needs/replies/queued/${reply.id}.json`), JSON.stringify(reply));
  box.write(join(box.home, `.local/state/needs/woken/${reply.id}`), '');
  expect(wakeOnce(context, pending(box)[0], refuse)).toBe(false);
  expect(agent.send(e.taskNotice())).toContain(WORDS);
});

test('a made-up kind is carried by a hook, a plugin and a client, from its declaration alone', async () => {
  const folder = ({ env }, stage) => new StateFolder(env, `nudges/${stage}`);
  const move = (from, to) => (context, nudge) => folder(context, from).move(nudge.id, folder(context, to));
  const steps = {
    textOf: ({ id }) => `Nudge ${id}`,
    wakesFor: () => [],
    isStillDue: () => true,
    claim: { take: move('pending', 'claimed') },
    confirm: move('claimed', 'confirmed'),
    claimed: (context, id) => folder(context, 'claimed').read(id),
    sweep: () => ['s1'],
  };
  const nudgesAt = (context, stage) => folder(context, stage).names();
  const nudges = (context) => nudgesAt(context, 'pending').map((id) => ({ id }));
  MESSAGE_KINDS.unshift({ isPersonsWords: true, isTiedToTurn: true, pending: nudges, steps: () => steps });
  onTestFinished(() => void MESSAGE_KINDS.shift());
  const session = idleSession('codex');
  const context = contextOf(session.box);
  const heard = [];
  const nudge = (id) => folder(context, 'pending').write(id, { id });

  nudge('1');
  const { ids, text } = claimForPlugin(context, 's1');
  takePluginReport(context, ids, '');
  nudge('2');
  const calls = fakeCodex(session.box);
  await wakeIdleSessions(context);
  nudge('3');
  hookHere(session, e.after(), (texts) => heard.push(...texts));

  expect([text, ...calls(), ...heard]).toEqual(['Nudge 1', 'Nudge 2', 'Nudge 3']);
  expect(nudgesAt(context, 'confirmed')).toEqual(['1', '2', '3']);
});
