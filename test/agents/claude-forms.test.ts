import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DEPLOY } from '../dialogs/waiting';
import { launch, prepare } from './claude';
import { HOME, machineFor, pause } from './machine';
import { lastHeard } from './story';

const TOOL = 'mcp__forms__ask';
const ADDRESS = 'http://127.0.0.1:9/sign-in';
const OFFER = /1: Open the form here/;
const picks = (...all) => all.flatMap((pick) => ['--pick', pick]);

describe("an MCP server's forms in Claude Code", () => {
  const machine = machineFor(async () => {
    const form = { message: 'How shall it go out?', requestedSchema: DEPLOY };
    await prepare(machine, undefined, [
      { on: 'please-fill', tool: TOOL, input: form },
      { on: 'please-hurry', tool: TOOL, input: { ...form, withdrawAfterMs: 8000 } },
      { on: 'The server gave up', tool: 'Bash', input: { command: 'sleep 600', description: 'Goes on' } },
      { on: 'please-visit', tool: TOOL, input: { mode: 'url', message: 'Sign in', url: ADDRESS, elicitationId: 'e1' } },
      { on: 'please-pass', tool: 'Agent', input: { description: 'A part', prompt: 'please-fill' } },
    ]);
    await machine.ok('claude', ['mcp', 'add', '--scope', 'user', 'forms', 'node', '/opt/inside/form-server.mjs']);
    const file = `${HOME}/.claude/settings.json`;
    const settings = JSON.parse(readFileSync(machine.root + file, 'utf8'));
    settings.permissions.allow = [TOOL];
    machine.write(file, JSON.stringify(settings));
    await launch(machine);
  });
  const dialogs = async () => (await machine.needs('status')).sessions.flatMap((session) => session.dialogs);

  async function formAfter(prompt) {
    await machine.prompt(prompt);
    const { id } = await machine.until(async () => (await dialogs()).find((each) => each.answerable), 'the form');
    await machine.see(OFFER);
    return id;
  }

  const heard = (text) =>
    machine.until(
      async () => (await machine.call('heard')).at(-1)?.whole.replaceAll('\\', '').includes(text),
      `the model to hear ${text}`,
    );

  test('quick: the server gets typed values from the inbox, and the agent the note', async () => {
    const id = await formAfter('please-fill');
    await machine.needs('answer', id, ...picks('Production', '2', 'No', 'a,c', ''), '--note', 'Go slowly.');
    await heard('{"action":"accept","content":{"env":"prd","replicas":2,"notify":false,"zones":["a","c"]}}');
    await heard('Go slowly.');
    await machine.session({ mark: 'done' });
    expect(await machine.screen()).not.toMatch(OFFER);
  });

  test('one key opens the form in the pane, where it waits until it is answered', async () => {
    const id = await formAfter('please-fill');
    await machine.choose(OFFER, '1');
    await machine.see(/Accept +Decline/);
    await machine.until(async () => (await dialogs())[0]?.why === 'it was left to its pane', 'the end of the hook');
    expect(await machine.needs('show', id)).toMatchObject({ status: 'open', answerable: false });
    await machine.keys('Escape');
    await machine.session({ mark: 'done' });
    expect((await lastHeard(machine)).news).toContain('cancel');
    expect((await machine.needs('show', id)).status).toBe('closed');
  });

  test('an address is declined, with a note', async () => {
    const id = await formAfter('please-visit');
    expect((await machine.needs('show', id)).url).toBe(ADDRESS);
    await machine.needs('answer', id, 'deny', '--note', 'Not that account.');
    await heard('{"action":"decline"}');
    await heard('Not that account.');
    await machine.session({ mark: 'done' });
  });

  test("a background subagent's form outlasts its parent's turn", async () => {
    const id = await formAfter('please-pass');
    await pause(3000);
    const answered = await machine.needs('answer', id, ...picks('Staging', '7', '', '', ''));
    expect(answered.status).toBe('answered');
    await machine.until(async () => JSON.stringify(await machine.call('heard')).includes('stg\\\\\\",'), 'its answer');
    await machine.session({ mark: 'done' });
  });

  test('a form that its server withdraws no longer waits, while the turn goes on', async () => {
    await formAfter('please-hurry');
    await heard('The server gave up');
    await machine.session({ mark: 'working' });
    expect(await machine.screen()).not.toMatch(OFFER);
  });
});
