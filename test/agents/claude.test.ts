import { describe, expect, test } from 'vitest';
import { DIALOG, launch, prepare } from './claude';
import { HOME, machineFor, pause } from './machine';
import { A_MINUTE, dialogClearsOnEscape, expectHealthy, lastHeard, ruleAndSeeItWake, rulingWakes } from './story';

// In each group, a test goes on from the one before.

describe('one session, from set-up to exit', () => {
  const machine = machineFor(async () => {
    await prepare(machine);
    await launch(machine);
  });

  test('it reports, and keeps the status line that it had', async () => {
    await machine.see(/my own line/);
    const { session } = await machine.session({ agent: 'claude', mark: 'idle' });
    expect(session).toMatchObject({ health: 'alive', loc: 'agent:0', contextUsedPercent: null });
  });

  test('its sandbox is on, it has the skill, and its context use is recorded', async () => {
    await machine.prompt('please-stray');
    await machine.session({ mark: 'done' });
    const { news, whole } = await lastHeard(machine);
    expect(news).toMatch(/Read-only file system/i);
    expect(whole.includes('Ask the person for a decision')).toBe(true);
    await machine.until(async () => (await machine.needs('status')).sessions[0].contextUsedPercent > 0, 'context use');
  });

  test('a permission dialog is one wait, and Esc ends it', () => dialogClearsOnEscape(machine, DIALOG));

  test("a subagent's dialog counts", async () => {
    await machine.prompt('please-delegate');
    expect((await machine.session({ mark: 'needs-you' })).session.message).toContain('touch');
    await machine.choose(DIALOG, 'Escape');
    await machine.see(/"A part" finished/);
    await machine.session({ mark: 'done' });
  });

  test('an approval ends the wait while the tool still runs', async () => {
    await machine.prompt('please-escalate');
    await machine.session({ mark: 'needs-you' });
    await machine.choose(DIALOG, 'Enter');
    expect((await machine.session({ mark: 'working' })).status.needsYou).toBe(0);
    machine.write(`${HOME}/go-on`, '');
    await machine.session({ mark: 'done' });
  });

  test('a question form keeps its options, and an answer ends it', async () => {
    await machine.prompt('please-form');
    const { session } = await machine.session({ agentState: 'waiting' });
    expect(session.wait).toEqual({ type: 'form', options: ['Red', 'Blue'] });
    await machine.choose(/A Blue one/, 'Enter');
    await machine.session({ mark: 'done' });
  });

  test('it asks from its sandbox, and a ruling a minute later wakes it', async () => {
    await machine.prompt('please-ask');
    await rulingWakes(machine, A_MINUTE);
  });

  test('after /clear, an ask by MCP belongs to the new session', async () => {
    const { session } = await machine.session({ mark: 'done' });
    await machine.prompt('/clear');
    await machine.session({ id: session.id, mark: 'ended' });
    await machine.session({ mark: 'idle' });
    await machine.prompt('please-call');
    await machine.choose(DIALOG, 'Enter');
    await rulingWakes(machine, 1000);
  });

  test('a ruling wakes the session that /clear left idle', async () => {
    await machine.prompt('please-ask');
    await machine.session({ mark: 'needs-you' });
    await machine.prompt('/clear');
    await machine.session({ mark: 'idle' });
    await pause(5000);
    await ruleAndSeeItWake(machine);
  });

  test('a ruling wakes a session that was resumed and left idle', async () => {
    await machine.prompt('please-ask');
    const { session } = await machine.session({ mark: 'needs-you' });
    await machine.prompt('/exit');
    await machine.session({ id: session.id, mark: 'ended', health: 'dead' });
    await machine.tmux('respawn-pane', '-k', '-t', 'agent', `claude --resume ${session.id}; sleep 600`);
    await machine.session({ id: session.id, mark: 'idle' });
    await machine.see(/my own line/);
    await pause(5000);
    await ruleAndSeeItWake(machine);
  });

  test('/exit leaves all clear, and doctor finds nothing wrong', async () => {
    await machine.prompt('/exit');
    await machine.until(
      async () => (await machine.needs('status')).sessions.every(({ mark }) => mark === 'ended'),
      'the end',
    );
    expect((await machine.needs('status')).allClear).toBe(true);
    await expectHealthy(machine, 'claude');
  });
});

describe('under CLAUDE_CONFIG_DIR', () => {
  const machine = machineFor(() => prepare(machine, `${HOME}/other claude`));

  test('it connects to the MCP server', async () => {
    expect(await machine.ok('claude', ['mcp', 'list'])).toMatch(/^needs: .*Connected/m);
  });

  test('`claude -p` ends although its need is open', async () => {
    expect(await machine.ok('claude', ['-p', 'please-ask'])).toContain('Which store');
    expect((await machine.session({ mark: 'ended' })).status.needsYou).toBe(1);
  });

  test('a killed session is errored', async () => {
    await launch(machine);
    const { session } = await machine.session({ mark: 'idle', health: 'alive' });
    const [{ pid }] = JSON.parse(await machine.ok('claude', ['agents', '--json']));
    await machine.ok('sh', ['-c', `kill -KILL ${pid}`]);
    await machine.session({ id: session.id, mark: 'errored', health: 'dead' });
  });
});
