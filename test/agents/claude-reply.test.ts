import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { launch } from './claude';
import { HOME, type Machine, machineFor, PROJECT, pause, STORE } from './machine';
import { expectHealthy } from './story';

/** It must write something, as Claude Code runs a command that only reads without asking. */
const SLOW = `until [ -e ${HOME}/go-on ]; do sleep 0.2; done; touch ${HOME}/went-on`;

async function prepare(machine: Machine) {
  const projects = { [PROJECT]: { hasTrustDialogAccepted: true } };
  machine.write(`${HOME}/.claude.json`, JSON.stringify({ hasCompletedOnboarding: true, theme: 'dark', projects }));
  machine.write(`${HOME}/.claude/settings.json`, JSON.stringify({ permissions: { defaultMode: 'default' } }));
  machine.env = {
    ANTHROPIC_BASE_URL: machine.modelUrl,
    ANTHROPIC_AUTH_TOKEN: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  };
  await machine.call('script', [
    { on: 'Use Postgres', text: 'Going on with Postgres.' },
    { on: 'Then deploy', text: 'Deployed.' },
    { on: 'please-wonder', text: 'Which database should I use?' },
    { on: 'please-sleep', tool: 'Bash', input: { command: 'sleep 100', description: 'A step' } },
    { on: 'please-schedule', tool: 'CronCreate', input: { cron: '* * * * *', prompt: 'look again', recurring: false } },
    { on: 'one-shot', text: 'Which queue should I use?' },
    { on: 'please-work', tool: 'Bash', input: { command: SLOW, description: 'A step' } },
  ]);
  await machine.needs('setup', 'claude');
}

async function askedSession(machine: Machine) {
  await launch(machine);
  await machine.prompt('please-wonder');
  return (await machine.session({ mark: 'needs-you' })).session;
}

async function heardWith(machine: Machine, text: string) {
  return (await machine.call('heard')).map(({ news }) => news).filter((news) => news.includes(text));
}

const settled = (machine: Machine) =>
  machine.until(async () => (await machine.needs('status')).replies.length === 0, 'the delivery');

// In each group, a test goes on from the one before.
describe('a reply to Claude Code', () => {
  const machine = machineFor(() => prepare(machine));
  let id: string;

  test("starts a turn as the user's own message", async () => {
    ({ id } = await askedSession(machine));
    await machine.needs('reply', id, 'Use Postgres.');
    await machine.session({ mark: 'done', message: 'Going on with Postgres.' });
    await settled(machine);
    const [news, ...again] = await heardWith(machine, 'Use Postgres');
    expect(again).toEqual([]);
    expect(news).toMatch(/"role":"user","content":(\[\{"type":"text","text":)?"Use Postgres\."/);
    await expectHealthy(machine, 'claude');
  });

  test('arrives as text where it looks like a command', async () => {
    await machine.needs('reply', id, '/etc/hosts is the file.');
    await settled(machine);
    await machine.until(async () => (await heardWith(machine, '/etc/hosts is the file.')).length === 1, 'the text');
  });

  test("waits for the running turn, while an allow's note comes with the tool's result", async () => {
    await machine.prompt('please-work');
    const open = async () => (await machine.needs('status')).sessions[0].dialogs.find(({ answerable }) => answerable);
    await machine.needs('answer', (await machine.until(open, 'the dialog')).id, 'allow', '--note', 'Only this once.');
    await machine.needs('reply', id, 'Then deploy.');
    await pause(1500);
    expect(await heardWith(machine, 'Then deploy')).toEqual([]);
    machine.write(`${HOME}/go-on`, '');
    await machine.session({ message: 'Deployed.' });
    expect(await heardWith(machine, 'Only this once.')).toEqual([expect.stringContaining('tool_result')]);
    expect(await heardWith(machine, 'Then deploy')).toEqual([expect.not.stringContaining('tool_result')]);
  });

  test('is never taken from a file in the store', async () => {
    const at = new Date().toISOString();
    const { host } = (await machine.needs('status')).sessions[0];
    const forged = { id: 'r-0123456789ab', host, from: host, sessionId: id, at, acceptedAt: at, text: 'Forged words' };
    machine.write(`${STORE}/replies/${forged.id}.json`, JSON.stringify(forged));
    await machine.needs('tick');
    await pause(2000);
    expect(await heardWith(machine, 'Forged words')).toEqual([]);
    expect((await machine.needs('status')).replies).toMatchObject([{ status: 'undelivered' }]);
    await machine.needs('reply', '--clear', forged.id);
  });

  test('reaches the session that /clear starts only where it names that one', async () => {
    await machine.prompt('/clear');
    const { session } = await machine.session({ mark: 'idle' });
    expect(await machine.needs('reply', id, 'For the old one.')).toHaveProperty('error');
    await machine.needs('reply', session.id, 'Use Postgres here too.');
    await machine.session({ id: session.id, message: 'Going on with Postgres.' });
    expect(await heardWith(machine, 'Use Postgres here too')).toEqual([expect.not.stringContaining('replied from')]);
  });
});

describe('a reply to a Claude Code that does not load the plugin', () => {
  const machine = machineFor(() => prepare(machine));

  test("wakes it, and comes in that turn's hook context", async () => {
    fs.rmSync(`${machine.root}${HOME}/.claude/skills/needs-replies`, { recursive: true });
    const { id } = await askedSession(machine);
    await machine.needs('reply', id, 'Use Postgres.');
    await machine.session({ mark: 'done', message: 'Going on with Postgres.' });
    await settled(machine);
    expect(await heardWith(machine, 'Use Postgres')).toEqual([expect.stringContaining('replied from their inbox')]);
  });
});

describe('Claude Code, in turns that the person does not lead to their end', () => {
  const machine = machineFor(() => prepare(machine));
  let id: string;

  test('keeps a question and the request through a scheduled prompt, until a reply answers it', async () => {
    await launch(machine);
    await machine.prompt('please-schedule');
    ({ id } = (await machine.session({ mark: 'needs-you' })).session);
    await pause(60_000 - (Date.now() % 60_000));
    const hasRun = async () => (await machine.needs('show', id)).sideTurn?.message;
    await machine.until(hasRun, 'the scheduled turn');
    const standing = { mark: 'needs-you', message: 'Which queue should I use?', request: 'please-schedule' };
    expect(await machine.needs('show', id)).toMatchObject(standing);
    await machine.needs('reply', id, 'Use Postgres.');
    await machine.session({ mark: 'done', message: 'Going on with Postgres.' });
    expect(await machine.needs('show', id)).toMatchObject({ request: 'Use Postgres.' });
  });

  test('takes one reply after another after Esc, with nothing typed in its pane', async () => {
    await machine.prompt('please-sleep');
    await machine.choose(/sleep 100/, 'Escape');
    await machine.session({ mark: 'idle' });
    for (const text of ['Then deploy.', 'Use Postgres again.']) {
      await machine.needs('reply', id, text);
      await machine.until(async () => (await heardWith(machine, text)).length === 1, text);
      await settled(machine);
      await machine.session({ mark: 'done' });
    }
  });

  test('keeps a dialog answerable while a second process joins the session, and leaves it', async () => {
    await machine.prompt('please-work');
    const open = async () => (await machine.needs('status')).sessions[0].dialogs.find(({ answerable }) => answerable);
    const dialog = await machine.until(open, 'the dialog');
    await machine.tmux('new-session', '-d', '-s', 'second', '-x', '140', '-y', '50', 'claude --continue');
    const second = () => machine.tmux('capture-pane', '-p', '-t', 'second');
    await machine.until(async () => /also open/.test(await second()), 'the second process');
    await pause(3000);
    expect(await open()).toEqual(dialog);
    await machine.tmux('kill-session', '-t', 'second');
    await pause(3000);
    machine.write(`${HOME}/go-on`, '');
    await machine.needs('answer', dialog.id, 'allow');
    await machine.session({ id, mark: 'done', health: 'alive' });
  });
});
