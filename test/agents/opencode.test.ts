import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { machineFor, PROJECT, pause, STORE } from './machine';
import { answer, DIALOG, dialogAfter, prepare, start } from './opencode-machine';
import { dialogClearsOnEscape, expectHealthy, lastHeard, rulingWakes } from './story';

// Each test goes on from the one before.
describe.each([1, 2])('OpenCode %i', (version) => {
  const machine = machineFor(() => prepare(machine, version));
  const made = () => `${machine.root}${PROJECT}/made`;

  test("a closing question is a wait, and a reply comes as the user's message to the same agent", async () => {
    await start(machine, version === 1 ? '--agent plan' : '');
    await machine.prompt('please-wonder');
    const { session } = await machine.session({ mark: 'needs-you' });
    expect(session).toMatchObject({ agent: 'opencode', health: 'alive', loc: 'agent:0' });
    await machine.needs('reply', session.id, 'Use Postgres.');
    await machine.session({ mark: 'done', message: 'Going on with Postgres.' });
    const { news, whole } = await lastHeard(machine);
    expect(JSON.parse(news)).toEqual([{ role: 'user', content: 'Use Postgres.' }]);
    // Only the plan agent has this tool.
    if (version === 1) expect(whole).toContain('"name":"plan_exit"');
    expect(whole).toContain('<name>needs</name>');
  });

  test.runIf(version === 1)('a plan is a form', async () => {
    const { id } = await dialogAfter(machine, 'please-plan');
    expect(await answer(machine, id, '--pick', 'Yes')).toContain('has been approved');
  });

  test('a permission is one wait, and Esc ends it', () => dialogClearsOnEscape(machine, DIALOG));

  test('a permission is denied and allowed from outside, each with its note', async () => {
    const denied = await dialogAfter(machine, 'please-chain');
    expect((await machine.needs('show', denied.id)).command).toBe('echo one > first; touch made');
    expect(await answer(machine, denied.id, 'deny', '--note', 'Not there.')).toContain('Not there.');
    expect(fs.existsSync(made())).toBe(false);
    const allowed = await dialogAfter(machine, 'please-escalate');
    expect(await answer(machine, allowed.id, 'allow', '--note', 'Only this once.')).toContain('Only this once.');
    expect(fs.existsSync(made())).toBe(true);
  });

  test('an edit is shown as a diff, and the pane may answer first', async () => {
    const { id } = await dialogAfter(machine, 'please-write');
    expect((await machine.needs('show', id)).files).toEqual([
      { path: `${PROJECT}/new.txt`, diff: expect.stringMatching(/^@@ .*\n\+A line\n/) },
    ]);
    await machine.choose(DIALOG, 'Enter');
    await machine.session({ mark: 'done' });
    expect(await machine.needs('answer', id, 'deny')).toHaveProperty('error');
  });

  test('a form is answered, or denied with a note that follows as a reply', async () => {
    const form = await dialogAfter(machine, 'please-form');
    expect(await answer(machine, form.id, '--pick', 'Red,Blue')).toContain('Red, Blue');
    const denied = await dialogAfter(machine, 'please-form');
    expect(await answer(machine, denied.id, 'deny', '--note', 'Use Postgres.')).toContain('Use Postgres.');
  });

  test("a subagent's permission is its parent's wait, and can be allowed for good", async () => {
    await answer(machine, (await dialogAfter(machine, 'please-delegate')).id, 'allow', '--always');
    fs.rmSync(made());
    await machine.prompt('please-escalate');
    await machine.until(() => fs.existsSync(made()), 'the command');
    expect((await machine.session({ mark: 'done' })).status.sessions).toHaveLength(1);
  });

  test("it is on its work while a child is, and the child's notice is not the person's request", async () => {
    await machine.prompt('please-detach');
    await machine.session({ mark: 'on-its-work' });
    machine.write(`${PROJECT}/go`, '');
    await machine.session({ mark: 'done' });
    expect((await lastHeard(machine)).news).toContain('completed');
    const [file] = fs.readdirSync(`${machine.root}${STORE}/sessions`).filter((name) => !name.startsWith('.'));
    expect(fs.readFileSync(`${machine.root}${STORE}/sessions/${file}`, 'utf8')).toMatch(/request\W+please-detach/);
  });

  test.each(['please-sleep', 'please-await'])('an interrupted turn leaves it idle: %s', async (prompt) => {
    await machine.prompt(prompt);
    await machine.session({ mark: 'working' });
    const isSleeping = async () => (await machine.call('run', 'pgrep', ['-fx', 'sleep 100'])).status === 0;
    await machine.until(isSleeping, 'the command');
    // It takes two within a few seconds.
    await machine.until(async () => {
      await machine.keys('Escape');
      await pause(500);
      return !(await isSleeping());
    }, 'the interruption');
    // OpenCode 1 sometimes stops only the child, and then finishes the parent's turn.
    const marks = version === 1 && prompt === 'please-await' ? ['idle', 'done'] : ['idle'];
    await machine.until(async () => marks.includes((await machine.needs('status')).sessions[0].mark), 'its rest');
  });

  test.each(['please-ask', 'please-call'])('a ruling wakes it: %s', async (prompt) => {
    await machine.prompt(prompt);
    await rulingWakes(machine, 2000);
  });

  test('its end is seen, and so is a whole `opencode run`', async () => {
    await machine.keys('C-d');
    await machine.session({ mark: 'ended' });
    await machine.ok('opencode', ['run', ...(version === 2 ? ['--standalone'] : []), 'please-write']);
    const marks = async () => (await machine.needs('status')).sessions.map(({ mark }) => mark).join();
    await machine.until(async () => (await marks()) === 'ended,ended', 'both ends');
    await expectHealthy(machine, 'opencode');
    const { checks } = await machine.needs('doctor');
    expect(checks.filter(({ name }) => name === 'events')).toMatchObject([{ status: 'ok' }]);
  });
});
