import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { agentIn, jobsEnded, statusOf, troublesOf } from '../../faces/hook/agent';
import * as e from '../../faces/hook/events';
import { paired } from '../../support/proof';
import { filesIn, sandbox, until } from '../../support/sandbox';

function askedAndStopped(client) {
  const box = sandbox();
  onTestFinished(() => jobsEnded(box));
  const agent = agentIn(box, 's1', { client });
  const { id } = box.add();
  agent.send(e.stop());
  return { box, agent, id };
}

describe('needs hook wake', () => {
  const tokenOf = (box) =>
    Object.entries(filesIn(join(box.home, '.cache')))
      .filter(([file]) => file.includes('/wake/'))
      .join();

  async function waker(box, agent) {
    const earlier = tokenOf(box);
    const running = box.start(['hook', 'wake'], agent.options(e.stop()));
    await until(() => tokenOf(box) !== earlier);
    return running;
  }

  test("the latest turn's copy exits 2 with where to look, and the earlier one leaves", async () => {
    const { box, agent, id } = askedAndStopped('claude');
    const [first, second] = [await waker(box, agent), await waker(box, agent)];
    expect(await first.done).toMatchObject({ status: 0, stderr: '' });
    box.ok(['rule', id, 'y']);
    expect(await second.done).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(`needs wait ${id}`),
    });
    expect((await second.done).stderr).not.toContain('chose');
    expect(statusOf(box).undelivered).toHaveLength(1);
    expect(agent.send(e.taskNotice())).toContain('chose y');
  });

  test('it wakes once for a ruling that the agent then leaves unread', async () => {
    const { box, agent, id } = askedAndStopped('claude');
    box.ok(['rule', id, 'y']);
    expect((await (await waker(box, agent)).done).status).toBe(2);
    const { done } = await waker(box, agent);
    await new Promise((wake) => setTimeout(wake, 700));
    await agent.process.kill();
    expect(await done).toMatchObject({ status: 0, stderr: '' });
  });

  test('it wakes a background session, which is unattended but not in print mode', async () => {
    const { box, agent, id } = askedAndStopped('claude');
    const env = { CLAUDE_CODE_SESSION_ATTENDED: '0', CLAUDE_CODE_ENTRYPOINT: 'cli' };
    const { done } = await waker(box, agentIn(box, 's1', { process: agent.process, env }));
    box.ok(['rule', id, 'y']);
    expect(await done).toMatchObject({ status: 2, stderr: expect.stringContaining(id) });
  });

  test("it leaves a ruling to a running turn's own hooks", async () => {
    const { box, agent, id } = askedAndStopped('claude');
    const { done } = await waker(box, agent);
    agent.send(e.prompt());
    box.ok(['rule', id, 'y']);
    await new Promise((wake) => setTimeout(wake, 700));
    expect(agent.send(e.after())).toContain(id);
    expect(await done).toMatchObject({ status: 0, stderr: '' });
  });

  test('it tells of a ruling that overrules a default which the agent has seen', async () => {
    const box = sandbox();
    const agent = agentIn(box);
    const { id } = box.add({ level: 'optional', default: 'y', decideBy: '1h' });
    box.makeDue(id);
    box.ok(['tick']);
    agent.send(e.after(), e.stop());
    const { done } = await waker(box, agent);
    box.ok(['rule', id, 'n']);
    expect(await done).toMatchObject({ status: 2, stderr: expect.stringContaining(`needs wait ${id}`) });
    expect(agent.send(e.taskNotice())).toContain('the person chose n');
  });

  test('it does not use up a ruling on an agent that has died', async () => {
    const { box, agent, id } = askedAndStopped('claude');
    const { done } = await waker(box, agent);
    await agent.process.kill();
    box.ok(['rule', id, 'y']);
    expect((await done).status).toBe(0);
    expect(statusOf(box).undelivered).toHaveLength(1);
  });

  test('a second process with the same id takes neither the wake nor its hook along when it goes', async () => {
    const { box, agent, id } = askedAndStopped('claude');
    const second = agentIn(box);
    const [own, seconds] = [await waker(box, agent), await waker(box, second)];
    await second.process.kill();
    box.ok(['rule', id, 'y']);
    expect([(await own.done).status, (await seconds.done).status]).toEqual([2, 0]);
  });

  test('it ends at once with nothing pending, for a subagent, and in print mode', () => {
    const { box, agent } = askedAndStopped('claude');
    const printing = agentIn(box, 's1', {
      env: { CLAUDE_CODE_SESSION_ATTENDED: '0', CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' },
    });
    for (const options of [
      agentIn(box, 'other').options(e.stop()),
      agent.options(e.ofSubagent(e.stop())),
      printing.options(e.stop()),
    ])
      expect(box.run(['hook', 'wake'], options)).toMatchObject({ status: 0, stderr: '' });
  });
});

describe('codex queue', () => {
  /** Puts a `codex` on the PATH, and gives the way to read its calls. */
  function fakeCodex(box) {
    const log = join(box.home, 'calls');
    chmodSync(
      box.write(join(box.bin, 'codex'), `#!/bin/sh\nprintf '%s\\t%s\\t%s\\t%s\\t%s\\n' "$@" >> '${log}'\n`),
      0o755,
    );
    return () => (existsSync(log) ? box.read(log).split('\n').filter(Boolean) : []).map((line) => line.split('\t'));
  }

  test('an idle Codex is woken once, and the turn that starts marks the ruling seen', async () => {
    const { box, agent, id } = askedAndStopped('codex');
    const calls = fakeCodex(box);
    box.ok(['rule', id, 'y', '--note', '$(exit 1) "as typed"']);
    await until(() => calls().length > 0);
    box.ok(['tick']);
    expect(calls()).toEqual([['queue', '--thread', 's1', '--message', expect.stringContaining(`needs wait ${id}`)]]);
    expect(calls()[0][4]).not.toContain('as typed');
    expect(statusOf(box).undelivered).toHaveLength(1);
    expect(agent.send(e.prompt(calls()[0][4]))).toContain('$(exit 1)');
    expect(statusOf(box).undelivered).toEqual([]);
  });

  test('a failure is logged, and tick tries again', async () => {
    const { box, id } = askedAndStopped('codex');
    box.ok(['rule', id, 'y']);
    await until(() => troublesOf(box).join().includes('did not wake'));
    const calls = fakeCodex(box);
    box.ok(['tick']);
    expect(calls()).toHaveLength(1);
  });

  test('one that is in a turn or a dialog is left alone', () => {
    const { box, agent, id } = askedAndStopped('codex');
    const calls = fakeCodex(box);
    agent.send(e.permission());
    box.ok(['rule', id, 'y']);
    box.ok(['tick']);
    expect(calls()).toEqual([]);
  });

  test('a ruling that arrives by the link wakes it, once', async () => {
    const { box, id } = askedAndStopped('codex');
    const calls = fakeCodex(box);
    const [, lab] = paired(box, sandbox({ host: 'lab' }));
    lab.add({ title: 'Keep carts in Redis?' });
    box.configure({ peers: [lab.store] });
    const link = box.start(['link']);
    await until(() => link.stdout.includes('is live'));
    lab.ok(['rule', id, 'y']);
    await until(() => calls().length > 0);
    link.child.kill();
    await link.done;
    await jobsEnded(box);
    expect(calls()).toHaveLength(1);
  });

  test('a ruling that arrives by sync wakes it', async () => {
    const { box, id } = askedAndStopped('codex');
    const calls = fakeCodex(box);
    const [, lab] = paired(box, sandbox({ host: 'lab' }));
    lab.ok(['sync', box.store]);
    lab.ok(['rule', id, 'y']);
    box.ok(['sync', lab.store]);
    expect((await until(() => calls()[0]))[4]).toContain(id);
  });
});
