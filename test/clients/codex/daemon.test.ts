import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { bash, dialogsIn, request } from '../../dialogs/waiting';
import { agentIn, jobsEnded } from '../../faces/hook/agent';
import * as e from '../../faces/hook/events';
import { sandbox, until } from '../../support/sandbox';
import { daemonSession } from './daemon-session';

const COMMAND = 'item/commandExecution/requestApproval';
const LASTING = { acceptWithExecpolicyAmendment: { execpolicy_amendment: ['npm', 'publish'] } };
const PUBLISH = { command: "/bin/bash -lc 'npm publish'", cwd: '/srv', availableDecisions: ['accept', LASTING] };
const said = (text) => ({ threadId: 's1', input: [{ type: 'text', text }] });

describe('live status', () => {
  test('the daemon gives the health, and tells what no hook does', async () => {
    const { set, daemon, status } = await daemonSession();
    expect(status()).toMatchObject({ allClear: true, sessions: [{ health: 'alive', mark: 'working' }] });
    const unannounced = await daemon.call('test/ask', { method: 'item/permissions/requestApproval' });
    const { sessions } = status();
    expect(sessions).toMatchObject([{ mark: 'needs-you', dialogs: [{ answerable: false }] }]);
    expect(status().sessions[0].since).toBe(sessions[0].since);
    await daemon.call('test/answerInPane', unannounced);
    await set({ status: 'systemError' });
    expect(status()).toMatchObject({ allClear: false, sessions: [{ mark: 'errored' }] });
  });

  test('a daemon that lacks the session, refuses, hangs or has gone leaves it unknown', async () => {
    const { set, child, status } = await daemonSession();
    for (const trouble of [
      () => set({ status: 'notLoaded' }),
      () => set({ status: 'active', refuses: ['thread/read'] }),
      () => child.kill('SIGSTOP'),
      () => child.kill('SIGKILL'),
    ]) {
      await trouble();
      expect(status()).toMatchObject({ allClear: false, sessions: [{ health: 'unknown' }] });
    }
  });
});

describe('a command', () => {
  test("is shown as the daemon's own request, and always grants what was shown", async () => {
    const { box, ask, daemon, heard } = await daemonSession();
    await daemon.call('test/ask', { method: COMMAND, params: { command: "/bin/bash -lc 'make'" } });
    const dialog = await ask(bash(), COMMAND, { ...PUBLISH, additionalPermissions: { network: true } });
    expect(dialog).toMatchObject({
      command: 'npm publish',
      cwd: '/srv',
      always: [expect.stringMatching(/npm publish/)],
    });
    expect(dialog.details.map(({ name }) => name)).toEqual(['additionalPermissions', 'shell']);
    expect(box.json(['answer', dialog.id, 'allow', '--always']).status).toBe('answered');
    expect(await heard()).toEqual([{ id: dialog.requestId, decision: LASTING }]);
  });

  test('that looks like another gets its own answer, and a denial its note', async () => {
    const { box, ask, heard } = await daemonSession();
    const [first, second] = [await ask(bash(), COMMAND, PUBLISH), await ask(bash(), COMMAND, PUBLISH)];
    box.ok(['answer', second.id, 'deny', '--note', 'Once is enough']);
    expect(await heard()).toEqual([said('Once is enough'), { id: second.requestId, decision: 'decline' }]);
    expect(dialogsIn(box)).toMatchObject([{ id: first.id, answerable: true }]);
  });

  test('that the pane answers ends the wait at once', async () => {
    const { box, ask, daemon, status } = await daemonSession();
    const { id, requestId } = await ask(bash(), COMMAND, PUBLISH);
    await daemon.call('test/answerInPane', { id: requestId });
    await jobsEnded(box);
    expect(status().sessions).toMatchObject([{ mark: 'working', dialogs: [] }]);
    expect(box.run(['answer', id, 'allow']).status).toBe(3);
  });

  test('that the pane answers at the last moment gets nothing from us', async () => {
    const { box, ask, set, heard } = await daemonSession();
    const { id } = await ask(bash(), COMMAND, PUBLISH);
    // Only the process that holds the dialog still gets to ask about the thread.
    await set({ refuses: ['thread/loaded/list'], paneAnswersOn: 'thread/read' });
    expect(box.run(['answer', id, 'deny', '--note', 'No']).status).toBe(3);
    expect([await heard(), box.json(['show', id]).outcome.by]).toEqual([[], 'pane']);
  });

  test('stays listed when the daemon is lost', async () => {
    const { box, ask, child } = await daemonSession();
    const { id } = await ask(bash(), COMMAND, PUBLISH);
    child.kill('SIGKILL');
    await jobsEnded(box);
    expect(dialogsIn(box)).toMatchObject([{ id, answerable: false, why: expect.stringContaining('lost') }]);
  });

  test('of a session that the daemon does not run is shown, with why it cannot be answered', async () => {
    const { box, agent, set } = await daemonSession();
    await set({ status: 'notLoaded' });
    agent.send(bash(`echo ${'x'.repeat(200_000)}`));
    const { id, why } = await until(() => dialogsIn(box).find(({ id }) => id));
    expect([why, box.json(['show', id]).tooLarge]).toEqual([expect.stringContaining('does not run in'), true]);
  });
});

const PATCH = '*** Begin Patch\n*** Add File: new.txt\n+hello\n*** End Patch';

test("an edit has the daemon's diff", async () => {
  const { box, ask, set, heard } = await daemonSession();
  await set({ items: [{ id: 'c1', changes: [{ path: '/srv/new.txt', kind: { type: 'add' }, diff: 'hello\n' }] }] });
  const dialog = await ask(request('apply_patch', { command: PATCH }), 'item/fileChange/requestApproval', {
    itemId: 'c1',
  });
  expect(dialog.files).toEqual([{ path: '/srv/new.txt', diff: expect.stringMatching(/dev\/null.*\n\+hello\n$/s) }]);
  box.ok(['answer', dialog.id, 'allow']);
  expect(await heard()).toEqual([{ id: dialog.requestId, decision: 'accept' }]);
});

test('without the daemon, an edit is shown from its event', () => {
  const box = sandbox();
  agentIn(box, 's1', { client: 'codex' }).send(request('apply_patch', { command: PATCH }));
  const [{ id, why }] = dialogsIn(box);
  expect(why).toContain('daemon');
  expect(box.json(['show', id]).files).toEqual([
    { path: join(box.project, 'new.txt'), diff: '*** Add File: new.txt\n+hello\n' },
  ]);
});

test.each([
  [['--pick', 'red', '--pick', 'Huge', '--note', 'Hm'], ['Red', 'user_note: Hm'], ['Huge']],
  [['deny'], ['user_note: I decline to answer.'], ['user_note: I decline to answer.']],
])('a form is answered by %j', async (args, colour, size) => {
  const { box, ask, heard } = await daemonSession();
  const questions = ['colour', 'size'].map((id) => ({ id, question: `Which ${id}?`, options: [{ label: 'Red' }] }));
  const event = e.before({ tool_name: 'request_user_input', tool_input: { questions }, tool_use_id: 'c1' });
  const { id } = await ask(event, 'item/tool/requestUserInput', { itemId: 'c1', questions });
  box.ok(['answer', id, ...args]);
  expect(await heard()).toMatchObject([{ answers: { colour: { answers: colour }, size: { answers: size } } }]);
});

test("an MCP call's approval goes to the request with its tool and its input", async () => {
  const { box, ask, daemon, heard } = await daemonSession();
  const method = 'mcpServer/elicitation/request';
  const approval = (tool, place) => ({
    serverName: 'deploy',
    message: `Allow the deploy MCP server to run tool "${tool}"?`,
    _meta: { codex_approval_kind: 'mcp_tool_call', tool_params: { place } },
  });
  for (const params of [approval('wipe', 'trial'), approval('ship', 'live')])
    await daemon.call('test/ask', { method, params });
  const dialog = await ask(request('mcp__deploy__ship', { place: 'trial' }), method, approval('ship', 'trial'));
  box.ok(['answer', dialog.id, 'allow']);
  expect(await heard()).toEqual([{ id: dialog.requestId, action: 'accept' }]);
});

describe('a plan', () => {
  async function planned() {
    const session = await daemonSession();
    const entry = { payload: { turn_id: 't1', item: { type: 'Plan', text: '1. Rewrite it' } } };
    const transcript_path = session.box.write(join(session.box.home, 'rollout.jsonl'), `${JSON.stringify(entry)}\n`);
    const dialog = await session.announce(e.stop(null, { transcript_path }), () => session.set({ status: 'idle' }));
    expect(dialog).toMatchObject({ type: 'plan', plan: '1. Rewrite it' });
    return { ...session, id: dialog.id };
  }
  const settings = { model: 'mock', reasoning_effort: 'high', developer_instructions: null };

  test.each([
    [['allow'], { ...said('Implement the plan.'), collaborationMode: { mode: 'default', settings } }],
    [['deny', '--note', 'Less.'], said('I do not approve this plan. Less.')],
  ])('is answered by %j', async (args, turn) => {
    const { box, id, heard } = await planned();
    box.ok(['answer', id, ...args]);
    expect(await heard()).toEqual([turn]);
  });

  test('is not approved once another turn has run', async () => {
    const { box, id, set, heard } = await planned();
    await set({ turnId: 't2' });
    expect([box.run(['answer', id, 'allow']).status, await heard()]).toEqual([3, []]);
  });
});

test('a reply starts a turn by the daemon, and by `codex queue` where that refuses', async () => {
  const { box, agent, set, heard } = await daemonSession();
  writeFileSync(join(box.bin, 'codex'), '#!/bin/sh\nprintf "%s\\n" "$@" > "$HOME/queued"\n', { mode: 0o755 });
  agent.send(e.stop());
  await set({ status: 'idle' });
  box.ok(['reply', 's1', 'Go on']);
  await jobsEnded(box);
  await set({ refuses: ['turn/start'] });
  box.ok(['reply', 's1', '--', '- and test it']);
  await jobsEnded(box);
  expect(await heard()).toEqual([said('Go on')]);
  expect(box.read(join(box.home, 'queued'))).toBe('queue\n--thread\ns1\n--message=- and test it\n');
});
