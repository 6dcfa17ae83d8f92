import { describe, expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox';
import { agentIn, eventsOf, statusOf, troublesOf } from './agent';
import * as e from './events';

const REQUEST = 'Page the results';
const IDLE_NEWS = 'The queue is empty. Nothing to do.';

function asking(fields = {}) {
  const box = sandbox();
  const agent = agentIn(box);
  agent.send(e.prompt(REQUEST), e.stop(e.ASK, fields));
  return { box, agent, asked: agent.row() };
}

describe('a question', () => {
  test.each([
    ...['loop_wakeup', 'schedule_wakeup', 'system', 'a later source'].map((source) => [source, e.promptFrom(source)]),
    ["a task's notice", e.taskNotice()],
    ["a teammate's message", e.prompt('<teammate-message teammate_id="a">Done</teammate-message>')],
    ['a scheduled prompt with no source', e.prompt('look at the queue')],
    ['our own wake', e.prompt('needs: there is news on what you asked. Run `needs wait a1` to read it.')],
  ])('outlasts a turn that is started by %s', (_name, prompt) => {
    const { box, agent, asked } = asking(e.cron());
    const { mark, message, since, question } = asked;
    agent.send(prompt, e.after());
    expect(agent.row()).toMatchObject({ mark, message, since, question, sideTurn: { isRunning: true } });
    agent.send(e.stop(IDLE_NEWS));
    expect(agent.row()).toMatchObject({ mark: 'needs-you', message, since, sideTurn: { message: IDLE_NEWS } });
    expect(agent.record().request).toBe(REQUEST);
    expect(eventsOf(box, 'agent.waiting')).toHaveLength(1);
  });

  test("ends on the person's prompt, also where its words are those of a scheduled one", () => {
    const { agent } = asking(e.cron());
    agent.send(e.taskNotice(), e.promptFrom('user'), e.stop());
    expect([agent.row().mark, agent.record().request]).toEqual(['done', 'look at the queue']);
  });

  test("goes by our plugin's word on where a prompt came from", () => {
    const { box, agent } = asking();
    const from = (NEEDS_PROMPT_ORIGIN) => agentIn(box, 's1', { process: agent.process, env: { NEEDS_PROMPT_ORIGIN } });
    from('peer').send(e.prompt('Use cursors'));
    expect(agent.row().mark).toBe('needs-you');
    from('needs-reply').send(e.promptFrom('system', 'Use cursors'));
    expect(agent.row().mark).toBe('working');
  });

  test("outlasts a teammate's turn, which has no prompt, a dialog in it and its failure", () => {
    const { box, agent } = asking(e.task(''));
    agent.send(e.permission(), e.after(), e.failure('overloaded'));
    expect(agent.row()).toMatchObject({ mark: 'needs-you', message: e.ASK, dialogs: [] });
    expect(box.ok(['show', 's1']).stdout).toMatch(/did not start\n.*API Error: overloaded/);
  });

  test('is joined by a new one, and is no newer for being asked again', () => {
    const { agent, asked } = asking();
    agent.send(e.taskNotice(), e.stop(e.ASK));
    expect(agent.row()).toEqual(asked);
    agent.send(e.taskNotice(), e.stop(e.ACT));
    expect(agent.row().message).toBe(`${e.ASK}\n\n${e.ACT}`);
    expect(agent.row().question).not.toBe(asked.question);
  });

  test('ends with a reply that a wake carries', () => {
    const { box, agent } = asking();
    box.ok(['reply', 's1', 'Use cursors']);
    expect(agent.send(e.taskNotice())).toContain('Use cursors');
    expect(agent.row().mark).toBe('working');
  });

  test('once dismissed, hides nothing of a later turn', () => {
    const { box, agent } = asking();
    box.ok(['dismiss', 's1']);
    agent.send(e.taskNotice(), e.failure('overloaded'));
    expect(agent.row().mark).toBe('errored');
  });

  test.each([
    ['the wake', () => {}],
    ['`needs wait`', (box, id) => box.ok(['wait', id], { session: 's1' })],
  ])('ends with the ruling on the blocking need that it is about, told by %s', (_name, tell) => {
    const { box, agent } = asking();
    const { id } = box.add();
    box.ok(['rule', id, 'y']);
    tell(box, id);
    agent.send(e.taskNotice(), e.stop());
    expect(agent.row().mark).toBe('done');
  });

  test('outlasts news of another need, which keeps its turn from ending', () => {
    const box = sandbox();
    const agent = agentIn(box);
    agent.send(e.prompt());
    box.ok(['rule', box.add({ level: 'optional', default: 'y', decideBy: '4h' }).id, 'n']);
    expect(agent.send(e.stop(e.ASK))).toContain('Use Postgres');
    agent.send(e.stop());
    expect(agent.row()).toMatchObject({ mark: 'needs-you', message: e.ASK });
  });
});

describe('a dialog', () => {
  test('outlasts a prompt that no person wrote, unless the client says that it has gone', () => {
    const agent = agentIn(sandbox());
    agent.send(e.prompt(), e.ofSubagent(e.permission()), e.promptFrom('loop_wakeup'));
    expect(agent.row().dialogs).toHaveLength(1);
    agent.live('idle');
    agent.send(e.taskNotice());
    expect(agent.record().dialog).toBeUndefined();
  });

  test("of a teammate outlasts its lead's tools, dialog and turn", () => {
    const agent = agentIn(sandbox());
    const text = 'tester needs permission for Bash';
    agent.send(e.prompt(), e.permission(), e.notice('worker_permission_prompt', text));
    expect(agent.row().dialogs).toHaveLength(2);
    agent.send(e.after(), e.batch(), e.stop(e.DONE, { background_tasks: [] }));
    expect(agent.row()).toMatchObject({ mark: 'needs-you', message: text });
    agent.live('idle');
    expect(agent.row().mark).toBe('done');
  });

  test('that only the live status tells of outlasts later events', () => {
    const agent = agentIn(sandbox());
    agent.send(e.prompt());
    agent.live('waiting', 'sandbox request');
    agent.send(e.stop());
    expect(agent.row()).toMatchObject({ mark: 'needs-you', message: 'sandbox request' });
  });

  test('that has just ended is not brought back by a live status that lags, but is if that lasts', () => {
    const agent = agentIn(sandbox());
    agent.send(e.permission());
    agent.live('waiting');
    agent.send(e.after());
    expect([agent.row().mark, agent.row(6000).mark]).toEqual(['working', 'needs-you']);
  });
});

describe('a second process with the same session id', () => {
  test.each([
    ['a dialog', (agent) => agent.send(e.permission())],
    ['a question', (agent) => agent.send(e.stop(e.ASK))],
    ['a wait that no hook told of', (agent) => agent.live('waiting')],
  ])('leaves %s of the first as it is, when it starts and when it ends', async (_name, wait) => {
    const box = sandbox();
    const [first, second] = [agentIn(box), agentIn(box)];
    first.send(e.prompt());
    wait(first);
    const waiting = first.row();
    second.send(e.start('resume'));
    second.live('idle');
    expect(first.row()).toEqual(waiting);
    second.send(e.end());
    await second.process.kill();
    expect(first.row()).toEqual({ ...waiting, mark: 'needs-you', health: 'alive' });
    expect(troublesOf(box)).toEqual([]);
  });

  test("has waits of its own, and neither ends the other's", () => {
    const box = sandbox();
    const [first, second] = [agentIn(box), agentIn(box)];
    first.send(e.prompt(), e.permission());
    second.send(e.start('resume'), e.prompt(), e.after(), e.stop(), e.prompt(), e.permission());
    expect(first.row().dialogs).toHaveLength(2);
    second.send(e.after(), e.stop(e.ASK));
    expect(first.row().dialogs).toHaveLength(1);
    first.send(e.after(), e.stop());
    expect(first.row()).toMatchObject({ mark: 'needs-you', message: e.ASK, dialogs: [] });
  });

  test("keeps its dialog when the first's status says that none is open, and loses it with its process", async () => {
    const box = sandbox();
    const [first, second] = [agentIn(box), agentIn(box)];
    first.send(e.prompt(), e.permission());
    second.send(e.permission(e.bash('make deploy')));
    first.live('busy');
    first.send(e.after());
    expect(first.row()).toMatchObject({ mark: 'needs-you', message: 'Allow Bash? make deploy' });
    await second.process.kill();
    first.send(e.stop());
    expect(first.record().dialog).toBeUndefined();
  });

  test('keeps its question while the first works on', () => {
    const box = sandbox();
    const [first, second] = [agentIn(box), agentIn(box)];
    first.send(e.prompt());
    second.send(e.start('resume'), e.prompt(), e.stop(e.ASK));
    first.send(e.after(), e.stop());
    expect(first.row()).toMatchObject({ mark: 'needs-you', message: e.ASK });
  });

  test("leaves the first's question when it ends after a scheduled turn", async () => {
    const { box, agent } = asking();
    const second = agentIn(box);
    second.send(e.start('resume'), e.promptFrom('loop_wakeup'), e.stop(), e.end());
    await second.process.kill();
    expect(agent.row()).toMatchObject({ mark: 'needs-you', health: 'alive', message: e.ASK });
  });

  test.each([
    [e.ASK, e.stop(e.ASK)],
    ['Allow Bash? make deploy', e.permission(e.bash('make deploy'))],
  ])('still waits on "%s" once the first has ended, and ends the session itself', async (message, wait) => {
    const box = sandbox();
    const [first, second] = [agentIn(box), agentIn(box)];
    first.send(e.permission());
    second.send(e.start('resume'), e.prompt(), wait);
    first.send(e.end());
    await first.process.kill();
    expect(second.row()).toMatchObject({ mark: 'needs-you', health: 'alive', message });
    second.send(e.end());
    await second.process.kill();
    expect(second.row().mark).toBe('ended');
  });

  test('takes over from one that died, without its dialog but with its question', async () => {
    const box = sandbox();
    const [first, second] = [agentIn(box), agentIn(box)];
    first.send(e.stop(e.ASK), e.ofSubagent(e.permission()));
    await first.process.kill();
    second.send(e.start('resume'));
    expect(second.row()).toMatchObject({ health: 'alive', message: e.ASK, dialogs: [] });
    second.send(e.prompt(), e.stop());
    expect(second.row().mark).toBe('done');
  });
});

test('a session that waits for Enter after its quota has reset needs the person, until it goes on', () => {
  const box = sandbox();
  const agent = agentIn(box);
  agent.send(e.prompt(), e.failure('rate_limit'), e.notice('quota_auto_resume_stale', 'Press Enter to continue'));
  agent.live('idle');
  expect(statusOf(box)).toMatchObject({ needsYou: 1, sessions: [{ message: 'Press Enter to continue' }] });
  agent.send(e.promptFrom('system', 'Continue'));
  agent.live('busy');
  expect(agent.row().mark).toBe('working');
});

test("what auto mode refused is in the session's detail, masked, and is no wait", () => {
  const box = sandbox();
  const agent = agentIn(box);
  const denied = (command) => e.event('PermissionDenied', { ...e.bash(command), reason: 'It \x1b[2Jdestroys data' });
  agent.send(e.prompt(), denied(`GH_TOKEN=${e.TOKEN} gh repo delete shop`), e.stop());
  const shown = box.json(['show', 's1']);
  expect(shown).toMatchObject({ mark: 'done', refused: [{ tool: 'Bash', text: expect.stringContaining('gh repo') }] });
  expect(JSON.stringify(agent.record())).not.toContain(e.TOKEN);
  const { stdout } = box.ok(['show', 's1']);
  expect(stdout).toMatch(/Refused by auto mode.*\n.*gh repo delete shop .*destroys data/);
  expect(stdout).not.toContain('\x1b[2J');
});
