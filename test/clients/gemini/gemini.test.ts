import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gemini } from '../../../src/clients/gemini/gemini';
import { turnEndOf } from '../../../src/clients/gemini/transcript';
import { anAsk, sandbox } from '../../support/sandbox';

const eventOf = (name, more = {}) => JSON.stringify({ session_id: 'g1', hook_event_name: name, ...more });
const send = (box, ...event) => box.ok(['hook', 'gemini'], { input: eventOf(...event) }).stdout;
const sessionIn = (box) => box.json(['status']).sessions[0];
const permission = (details) => ['Notification', { notification_type: 'ToolPermission', details }];
const lines = (...entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');

/** Stands in for one Gemini CLI, which runs these scripts in turn. It gives the last one's output. */
function inOneProcess(box, ...scripts) {
  const program = `let out; for (const script of ${JSON.stringify(scripts)})
    out = require('child_process').execFileSync('sh', ['-c', script]); process.stdout.write(out);`;
  return JSON.parse(spawnSync(process.execPath, ['-e', program], box.optionsFor()).stdout);
}
const hookScript = (...event) => `echo '${eventOf(...event)}' | needs hook gemini`;

test("an ask gets the session of its own process, and never another's", () => {
  const box = sandbox();
  const ask = (title) => `echo '${JSON.stringify(anAsk({ title }))}' | GEMINI_CLI=1 needs add --from - --json`;
  send(box, 'SessionEnd', { session_id: 'gone' });
  const starts = ['g1', 'g2'].map((session_id) => hookScript('BeforeAgent', { session_id }));
  expect(inOneProcess(box, ...starts, ask('Use Redis?')).pane.sessionId).toBe('g2');
  expect(box.json(['status']).sessions.find(({ id }) => id === 'g1').mark).toBe('ended');
  expect(inOneProcess(box, ask('Use files?')).pane.sessionId).toBe('');
  expect(inOneProcess(box, starts[0], 'GEMINI_CLI=1 needs config --json').caller.sessionId).toBe('g1');
});

test.each([
  [
    { type: 'exec', command: 'make' },
    { tool_name: 'run_shell_command', tool_input: { command: 'make' } },
  ],
  [
    { type: 'edit', filePath: '/p/a.ts', newContent: 'a' },
    { tool_name: 'replace', tool_input: { file_path: 'a.ts' } },
  ],
  [
    { type: 'mcp', serverName: 'my db', toolName: 'drop' },
    { tool_name: 'mcp_my_db_drop', mcp_context: { server_name: 'my db', tool_name: 'drop' } },
  ],
])('only the end of its own call closes the dialog %j', (details, call) => {
  const box = sandbox();
  send(box, ...permission(details));
  send(box, 'AfterTool', { tool_name: 'run_shell_command', tool_input: { command: 'ls' } });
  expect(sessionIn(box)).toMatchObject({ mark: 'needs-you', dialogs: [{ answerable: false }] });
  send(box, 'AfterTool', call);
  expect(sessionIn(box)).toMatchObject({ mark: 'working', dialogs: [] });
});

test.each([
  [
    { type: 'mcp', serverName: 'db', toolName: 'drop' },
    { tool_name: 'mcp_db_drop', mcp_context: { server_name: 'db', tool_name: 'drop' } },
  ],
  [{ type: 'info', title: 'Confirm: SearchText', prompt: 'secret' }, { tool_name: 'grep_search' }],
  [
    { type: 'edit', filePath: '/p/api/index.ts', newContent: 'a' },
    { tool_name: 'replace', tool_input: { file_path: 'web/index.ts' } },
  ],
])('beside a subagent, no call ends the dialog %j until the parent goes on', (details, call) => {
  const box = sandbox();
  const spoke = (at) => lines({ type: 'gemini', content: '', timestamp: new Date(at) });
  const transcript_path = box.write('chats/parent.jsonl', spoke(Date.now() - 60_000));
  box.write('chats/g1/child.jsonl', '');
  send(box, 'Notification', { notification_type: 'ToolPermission', details, transcript_path });
  send(box, 'AfterTool', { tool_input: { pattern: 'other' }, ...call, transcript_path });
  expect(sessionIn(box).mark).toBe('needs-you');
  fs.appendFileSync(transcript_path, spoke(Date.now()));
  send(box, 'AfterTool', { tool_name: 'read_file', transcript_path });
  expect(sessionIn(box)).toMatchObject({ mark: 'working', dialogs: [] });
});

test('the end of one form does not end another', () => {
  const box = sandbox();
  const form = (question) => ({ tool_name: 'ask_user', tool_input: { questions: [{ question }] } });
  send(box, 'BeforeTool', form('Which colour?'));
  send(box, 'AfterTool', form('Which size?'));
  expect(sessionIn(box).mark).toBe('needs-you');
});

test.each([
  ['User steering update:\n<user_input>\n<output> [Background command completed.] </output>\n</user_input>', false],
  ['User steering update:\n<user_input>\nUse tabs\n</user_input>', true],
  ['Run the "tests"', false],
  ['Run', true],
])('the prompt %j is from the person: %s', (prompt, isFromPerson) => {
  const blocked = { type: 'warning', content: 'Agent execution blocked: Run the "tests"' };
  const transcript_path = sandbox().write(
    'chat.jsonl',
    lines(
      { ...blocked, content: 'Agent execution blocked: Run' },
      { type: 'user' },
      blocked,
      { $set: {} },
      { type: 'info' },
    ),
  );
  const { change } = gemini.readEvent({ hook_event_name: 'BeforeAgent', prompt, transcript_path }, {});
  expect(change).toMatchObject({ type: 'prompt', isFromPerson });
});

test('a ruling with angle brackets is told in a form that has none, and decodes to the exact words', () => {
  const box = sandbox();
  const note = 'Use Map<K,V> && not &lt;b&gt; or \\u003c';
  box.ok(['rule', box.add({}, { session: 'g1' }).id, 'y', '--note', note]);
  const told = JSON.parse(send(box, 'BeforeAgent', { prompt: 'Go on.' })).hookSpecificOutput.additionalContext;
  expect(told).not.toMatch(/[<>]/);
  expect(JSON.parse(told.slice(told.indexOf('"')))).toContain(note);
});

test('outside tmux, the transcript tells of Esc, but an earlier Esc ends no dialog', () => {
  const box = sandbox();
  const cancelled = () => lines({ type: 'info', content: 'Request cancelled.', timestamp: new Date() }, { $set: {} });
  const transcript_path = box.write('chat.jsonl', cancelled());
  send(box, 'BeforeAgent', { prompt: 'Build it.', transcript_path });
  send(box, ...permission({ type: 'exec', command: 'make' }));
  expect(sessionIn(box).mark).toBe('needs-you');
  fs.appendFileSync(transcript_path, cancelled());
  expect(sessionIn(box)).toMatchObject({ mark: 'idle', dialogs: [] });
});

test.each([
  ['Which?\nAll done.', { type: 'gemini', content: 'All done.' }, { turn: { text: 'All done.' } }],
  ['All done.\nWhich?', { type: 'gemini', content: 'All done.' }, { turn: { text: 'All done.\nWhich?' } }],
  ['Let me look.', { type: 'error', content: '[API Error: No credit]' }, { state: 'failed' }],
  ['[no response text]', {}, { turn: { text: '', isTextMissing: true } }],
])('a turn that ends on %j, with %j in its transcript', (prompt_response, entry, change) => {
  const transcript_path = sandbox().write('chat.jsonl', lines(entry, { type: 'info', content: 'A tip' }));
  expect(turnEndOf({ prompt_response, transcript_path })).toMatchObject(change);
});

test('an end that is reported three times is recorded once', () => {
  const box = sandbox();
  const ends = [1, 2, 3].map(() => send(box, 'SessionEnd', { reason: 'exit' }) + sessionIn(box).since);
  expect(new Set(ends).size).toBe(1);
});

test('set-up keeps comments and other hooks, doctor sees them switched off, and --remove gives the bytes back', () => {
  const box = sandbox();
  const env = { GEMINI_CLI_HOME: join(box.home, 'moved') };
  const original = `// Mine\n{\n\t"hooks": { "AfterTool": [{ "hooks": [{ "command": "fmt" }] }] } /* too */\n}`;
  const file = box.write(join(env.GEMINI_CLI_HOME, '.gemini/settings.json'), original);
  const check = () => box.run(['doctor', '--json'], { env }).json.checks.find(({ name }) => name === 'gemini.hooks');
  box.ok(['setup', 'gemini'], { env });
  expect(box.read(file)).toMatch(/^\/\/ Mine.*"fmt".*"timeout": ?30000.*\/\* too \*\//s);
  expect(check().status).toBe('ok');
  box.write(join(box.project, '.gemini/settings.json'), '{"hooksConfig": {"disabled": ["needs"]}}');
  expect(check().status).toBe('broken');
  box.ok(['setup', 'gemini', '--remove'], { env });
  expect(box.read(file)).toBe(original);
  expect(fs.existsSync(join(file, '../skills/needs'))).toBe(false);
});
