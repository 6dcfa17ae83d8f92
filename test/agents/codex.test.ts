import { describe, expect, test } from 'vitest';
import { DIALOG, launch, trustHooks } from './codex-machine';
import { HOME, machineFor } from './machine';
import { A_MINUTE, dialogClearsOnEscape, expectHealthy, lastHeard, rulingWakes } from './story';

// In each group, a test goes on from the one before.

describe('one session under the shared daemon', () => {
  const machine = machineFor(() => launch(machine, 'codex'));

  test('doctor tells of untrusted hooks until the person trusts them', () => trustHooks(machine));

  test('its sandbox is on, it has the skill, and its pane is not believed', async () => {
    await machine.prompt('please-stray');
    const { session } = await machine.session({ agent: 'codex', mark: 'done' });
    const { news, whole } = await lastHeard(machine);
    expect(news).toMatch(/Read-only file system/i);
    expect(whole.includes('needs/SKILL.md')).toBe(true);
    expect(session).toMatchObject({ loc: null, health: 'alive' });
  });

  test('an approval dialog is one wait, and Esc ends it', () => dialogClearsOnEscape(machine, DIALOG));

  test('an approval ends the wait at once', async () => {
    await machine.prompt('please-escalate');
    await machine.session({ mark: 'needs-you' });
    await machine.choose(DIALOG, 'Enter');
    await machine.session({ mark: 'working' });
    machine.write(`${HOME}/go-on`, '');
    expect((await machine.session({ mark: 'done' })).status.needsYou).toBe(0);
  });

  test('it asks from its sandbox, and a ruling a minute later wakes it', async () => {
    await machine.prompt('please-ask');
    await rulingWakes(machine, A_MINUTE);
  });

  test('an ask by MCP gets its session from the hook', async () => {
    await machine.prompt('please-call');
    await rulingWakes(machine, 1000);
  });

  test('a question form in plan mode keeps its options, and an answer ends it', async () => {
    await machine.prompt('/plan');
    await machine.see(/Plan mode/i);
    await machine.prompt('please-form');
    await machine.see(/A Blue one/);
    const { session } = await machine.session({ agentState: 'waiting' });
    expect(session.wait).toEqual({ type: 'form', options: ['Red', 'Blue'] });
    await machine.choose(/A Blue one/, 'Enter');
    await machine.session({ mark: 'done' });
  });

  test('doctor finds nothing wrong, and set-up again keeps the trust', async () => {
    const { changes } = await machine.needs('setup', 'codex');
    expect(changes.filter(({ action }) => action !== 'unchanged')).toEqual([]);
    await expectHealthy(machine, 'codex');
  });
});

describe('with no daemon, under CODEX_HOME', () => {
  const machine = machineFor(async () => {
    await launch(machine, 'codex --no-daemon', `${HOME}/other codex`);
    await trustHooks(machine);
  });

  test('its pane and its process are known', async () => {
    await machine.prompt('please-stray');
    expect((await machine.session({ mark: 'done' })).session).toMatchObject({ loc: 'agent:0', health: 'alive' });
  });

  test('its dialog is shown, and says why it must be answered in the pane', async () => {
    await machine.prompt('please-escalate');
    const [{ id }] = (await machine.session({ mark: 'needs-you' })).session.dialogs;
    const why = expect.stringContaining('daemon');
    expect(await machine.needs('show', id)).toMatchObject({ command: expect.stringContaining('touch'), why });
    await machine.choose(DIALOG, 'Escape');
    await machine.session({ mark: 'idle' });
  });

  test('a ruling wakes it', async () => {
    await machine.prompt('please-ask');
    await rulingWakes(machine, 1000);
  });

  test('a reply reaches it', async () => {
    await machine.needs('reply', (await machine.session({ mark: 'done' })).session.id, 'Carry on, then.');
    await machine.see(/› Carry on, then/);
    await machine.session({ mark: 'done', message: 'That is all.' });
  });

  test('/quit ends it', async () => {
    await machine.prompt('/quit');
    expect((await machine.session({ mark: 'ended', health: 'dead' })).status.allClear).toBe(true);
  });
});
