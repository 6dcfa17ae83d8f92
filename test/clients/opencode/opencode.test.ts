import { spawn } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { opencodeDialog } from '../../../src/clients/opencode/dialog';
import { readEvent } from '../../../src/clients/opencode/opencode';
import { sandbox, until } from '../../support/sandbox';

const eventOf = (type, properties, more = {}) => ({ type, session_id: 'ses_1', properties, ...more });
const send = (box, ...event) => box.ok(['hook', 'opencode'], { input: JSON.stringify(eventOf(...event)) }).stdout;
const sessionIn = (box) => box.json(['status']).sessions[0];
const permission = (id) => ({ id, permission: 'bash', patterns: ['make'], metadata: { command: 'make' }, always: [] });
const PROMPT = { parts: [{ type: 'text', text: 'Go on.' }] };

/** Stands in for the plugin, where OpenCode gives `status` to the hook's call. */
async function hold(box, type, properties, status) {
  const options = { ...box.optionsFor(), stdio: Array(4).fill('pipe') };
  const child = spawn(process.execPath, [box.needs, 'hook', 'opencode', '--wait'], options);
  onTestFinished(() => void child.kill('SIGKILL'));
  child.stdin.end(JSON.stringify(eventOf(type, properties, { has_channel: true })));
  const lines = [];
  createInterface({ input: child.stdio[3] }).on('line', (line) => {
    if (lines.push(JSON.parse(line)) === 2) child.stdio[3].end(status);
  });
  await until(() => lines.length > 0);
  const [{ id }] = sessionIn(box).dialogs;
  return { lines, answer: (...args) => box.start(['answer', id, ...args]).done };
}

test.each([
  ['an answer', { finish: 'stop' }, { type: 'turn-end', turn: { text: 'Which one?' } }],
  ['Esc', { error: { name: 'MessageAbortedError' } }, { state: 'idle' }],
  ['a dismissed dialog', { finish: 'tool-calls' }, { state: 'idle' }],
  ['an error', { error: { name: 'APIError', data: { message: 'No credit' } } }, { state: 'failed', text: 'No credit' }],
  ['no answer', { role: 'user' }, { state: 'failed' }],
  ['a message that cannot be read', { role: undefined }, { state: 'failed' }],
  ['/compact', { finish: 'stop', summary: true }, { type: 'none' }],
])('a session that is idle after %s', (_what, info, change) => {
  const parts = ['reasoning', 'text'].map((type) => ({ type, text: 'Which one?' }));
  const message = { info: { role: 'assistant', ...info }, parts };
  expect(readEvent(eventOf('session.idle', { message })).change).toMatchObject(change);
});

test('only its own answer ends a dialog, though another looks the same', () => {
  const box = sandbox();
  for (const id of ['per_1', 'per_2']) send(box, 'permission.asked', permission(id));
  const [, second] = sessionIn(box).dialogs;
  send(box, 'tool.execute.after', { tool: 'bash' });
  send(box, 'chat.message', PROMPT, { has_dialog: true });
  send(box, 'session.idle', {}, { child_id: 'ses_2' });
  send(box, 'permission.replied', { requestID: 'per_1' });
  expect(sessionIn(box)).toMatchObject({ mark: 'needs-you', dialogs: [{ id: second.id }] });
  send(box, 'permission.replied', { requestID: 'per_2' });
  expect(sessionIn(box)).toMatchObject({ mark: 'working', dialogs: [] });
});

test('a ruling goes to the session that asked, once, and not to its subagent', () => {
  const box = sandbox();
  const { id } = box.add({}, { session: '', env: { OPENCODE: '1', OPENCODE_SESSION_ID: 'ses_1' } });
  box.ok(['rule', id, 'n']);
  expect(send(box, 'tool.execute.after', { tool: 'read' }, { child_id: 'ses_2' })).toBe('');
  expect(JSON.parse(send(box, 'chat.message', PROMPT)).context).toContain('the person chose n');
  expect(send(box, 'tool.execute.after', { tool: 'read' })).toBe('');
});

test('an answer that OpenCode does not take fails, and the wait stays', async () => {
  const box = sandbox();
  const { answer } = await hold(box, 'permission.asked', permission('per_1'), '500');
  expect(await answer('allow')).toMatchObject({ status: 3, stderr: expect.stringContaining('did not take') });
  expect(sessionIn(box)).toMatchObject({ mark: 'needs-you', dialogs: [{ answerable: false }] });
});

test("a plan's form takes no free text", async () => {
  const box = sandbox();
  const questions = [{ question: 'Start building?', custom: false, options: [{ label: 'Yes' }, { label: 'No' }] }];
  const { answer, lines } = await hold(box, 'question.asked', { id: 'que_1', questions }, '200');
  expect(await answer('--pick', 'Not yet')).toMatchObject({ status: 2, stderr: expect.stringContaining('Yes, No') });
  expect(await answer('--pick', 'no')).toMatchObject({ status: 0 });
  expect(lines[1]).toEqual({ url: '/question/que_1/reply', body: { answers: [['No']] } });
});

test.each(['opencode.json', 'opencode.jsonc'])('%s keeps its comments, and gets its bytes back', (name) => {
  const box = sandbox();
  const home = join(box.home, '.config/opencode');
  const original = '{\r\n\t// Mine.\r\n\t"mcp": { "other": { "type": "remote" }, },\r\n}\r\n';
  const file = box.write(join(home, name), original);
  box.ok(['setup', 'opencode']);
  expect(box.read(file)).toMatch(/\/\/ Mine\..*"other".*"needs".*"command":\[.*"environment"/s);
  const checks = box.run(['doctor', '--json']).json.checks.filter((check) => check.name.startsWith('opencode'));
  expect(checks.map(({ status }) => status)).toEqual(['ok', 'ok', 'ok', 'skipped']);
  box.ok(['setup', 'opencode', '--remove']);
  expect(box.read(file)).toBe(original);
  expect(fs.readdirSync(home).filter((each) => !each.endsWith('.bak'))).toEqual([name]);
});

test("somebody else's plugin of the same name is kept", () => {
  const box = sandbox();
  const file = box.write(join(box.home, '.config/opencode/plugins/needs.js'), '// Mine.\n');
  expect(box.run(['setup', 'opencode'])).toMatchObject({ status: 2, stderr: expect.stringContaining('is not ours') });
  box.ok(['setup', 'opencode', '--remove']);
  expect(box.read(file)).toBe('// Mine.\n');
});

const said = { type: 'assistant', finish: 'stop', content: [{ type: 'text', text: 'That is all.' }] };

test.each([
  ['an answer', { outcome: 'succeeded' }, { mark: 'done', message: 'That is all.' }],
  ['Esc', { outcome: 'interrupted' }, { mark: 'idle' }],
  [
    'an error',
    { outcome: 'failed', error: { type: 'auth', message: 'No key' } },
    { mark: 'errored', message: 'No key' },
  ],
  ['an answer, with a child at work', { tasks: [{}] }, { mark: 'on-its-work' }],
  ['an answer, with a dev server up', { tasks: [{ command: 'npm run dev' }] }, { mark: 'done' }],
])('a session of OpenCode 2 that is idle after %s', (_what, ending, session) => {
  const box = sandbox();
  send(box, 'session.idle', { message: said, ...ending });
  expect(sessionIn(box)).toMatchObject(session);
});

test('Esc in a parent leaves the dialog of its child in the background', () => {
  const box = sandbox();
  send(box, 'permission.asked', permission('per_1'), { child_id: 'ses_2' });
  send(box, 'session.idle', { message: said, outcome: 'interrupted', tasks: [{}] });
  expect(sessionIn(box)).toMatchObject({ mark: 'needs-you', dialogs: [{ type: 'permission' }] });
});

test.each([
  ['typed text', 'chat.message', PROMPT.parts, true],
  ['a file alone', 'chat.message', [{ type: 'file' }], true],
  ["a child's notice", 'chat.message', [{ type: 'text', text: 'It is done.', synthetic: true }], false],
  ['our wake', 'chat.message', [], false],
  ['a turn with no prompt', 'session.step.started', undefined, false],
])('whether the person wrote %s', (_what, type, parts, isFromPerson) => {
  expect(readEvent(eventOf(type, { parts })).change).toMatchObject({ type: 'prompt', isFromPerson });
});

test('a permission of OpenCode 2 shows the whole call, where a file moves, and how long "always" lasts', () => {
  const contentOf = (request) => opencodeDialog(eventOf('permission.asked', request, { cwd: '/no/project' })).content;
  const input = { command: 'make > out', workdir: 'lib' };
  expect(contentOf({ action: 'shell', resources: ['make'], save: ['make *'], input })).toMatchObject({
    command: 'make > out',
    details: [{ value: 'make' }, { name: 'workdir', value: 'lib' }],
    always: ['Allow shell(make *), in this project from now on'],
  });
  const files = [{ file: 'b', status: 'modified', patch: 'Index: /no/project/a\n@@ -1,1 +1,1 @@\n-x\n+y\n' }];
  expect(contentOf({ action: 'edit', metadata: { files }, input }).files).toEqual([
    { path: '/no/project/a', diff: 'rename to "/no/project/b"\n@@ -1,1 +1,1 @@\n-x\n+y\n' },
  ]);
});

test("the ask of a subagent of OpenCode 2 is its parent's", () => {
  const env = { OPENCODE_SESSION_ID: 'ses_2', NEEDS_OPENCODE_OWNERS: 'ses_22=ses_3 ses_2=ses_1' };
  expect(sandbox().add({}, { session: '', env }).pane.sessionId).toBe('ses_1');
});

test('doctor fails on a plugin that OpenCode 2 would refuse', () => {
  const box = sandbox();
  box.ok(['setup', 'opencode']);
  const file = join(box.home, '.config/opencode/plugins/needs.js');
  box.write(file, box.read(file).replace(/^export default .*/m, 'export const Needs = server;'));
  const { checks } = box.run(['doctor', '--json']).json;
  expect(checks.find(({ name }) => name === 'opencode.plugin')).toMatchObject({ status: 'broken' });
});
