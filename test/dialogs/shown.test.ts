import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fingerprint } from '../../src/domain/hash';
import { picksDigest } from '../../src/domain/sessions/transitions';
import { agentIn } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { minutesLater } from '../support/clock';
import { laptopFor } from '../support/laptop';
import { filesIn, sandbox } from '../support/sandbox';
import { serveIn } from '../support/web';
import { bash, dialogsIn, ran, request, session } from './waiting';

const MASK = /\[masked [\da-f]{8}\]/;
const exactFiles = (box) =>
  Object.keys(filesIn(join(box.home, '.local/state'))).filter((name) => /masked\/d-/.test(name));
const stored = (box, but = /^$/) =>
  JSON.stringify(Object.entries(filesIn(box.store)).filter(([name]) => !but.test(name)));
const LABELS = ['use_token=abc123XYZ', 'use_token=abc124XYZ'];
const FORM = request('AskUserQuestion', {
  questions: [{ question: 'Which?', header: 'Token', options: LABELS.map((label) => ({ label, description: '' })) }],
});

test('a masked value is nowhere in the store, nor can it be guessed from there', async () => {
  const { box, agent, ask } = session();
  const command = 'mysql -phunter2 shop';
  const { id, text } = await ask(bash(command));
  const other = await ask(bash('mysql -phunter3 shop'));
  expect(text).toMatch(MASK);
  expect(other.text).not.toBe(text);
  box.ok(['answer', id, 'deny', '--note', 'Do not use hunter2 here']);
  for (const trace of ['hunter', fingerprint(command, 8)]) expect(stored(box)).not.toContain(trace);
  // The end of a call still finds its own dialog, and no other.
  agent.send(ran(bash('mysql -phunter4 shop')));
  expect(dialogsIn(box)).toMatchObject([{ id: other.id }]);
  agent.send(ran(bash('mysql -phunter3 shop')));
  expect(dialogsIn(box)).toEqual([]);
  expect((await session().ask(bash(command))).text).not.toBe(text);
});

test('only the person reveals the exact text, on its own host, while the dialog is open', async () => {
  const { box, ask } = session();
  const { laptop, sync } = laptopFor(box, true);
  const command = "PGPASSWORD='k7!pQ2#vL9zRw' psql";
  const { id } = await ask(bash(command));
  const [file] = exactFiles(box);
  expect(fs.statSync(join(box.home, '.local/state', file)).mode & 0o777).toBe(0o600);
  expect(box.ok(['show', id]).stdout).toContain(`on desk: needs show ${id.slice(-6)} --reveal`);
  expect(box.ok(['show', id, '--reveal']).stdout).toContain(command);
  expect(box.run(['show', id, '--reveal'], { session: 's1' })).toMatchObject({ status: 3, stdout: '' });
  const { call, readToken } = await serveIn(box);
  expect((await call(`/v1/dialogs/${id}/reveal`, { body: {} })).json).toMatchObject({ command, revealed: true });
  expect((await call(`/v1/dialogs/${id}/reveal`, { body: {}, as: readToken })).status).toBe(403);
  sync();
  expect(laptop.run(['show', id, '--reveal'])).toMatchObject({ status: 3, stderr: expect.stringContaining('on desk') });
  box.ok(['tick'], minutesLater(2));
  expect(exactFiles(box)).toEqual([file]);
  box.ok(['answer', id, 'allow']);
  expect([exactFiles(box), box.run(['show', id, '--reveal']).status]).toEqual([[], 3]);
  expect(stored(box) + stored(laptop)).not.toMatch(/k7!|pQ2|vL9/);
});

test('tick removes the exact text of a dialog whose client has died', async () => {
  const { box, agent, ask } = session();
  const { hook } = await ask(bash('mysql -phunter2'));
  hook.child.kill('SIGKILL');
  await agent.process.kill();
  box.ok(['tick'], minutesLater(2));
  expect(exactFiles(box)).toEqual([]);
});

test('where the state folder lies in the store, values are numbered and nothing exact is kept', async () => {
  const box = sandbox();
  box.env.XDG_STATE_HOME = join(box.store, 'state');
  const { id } = await session({}, box).ask(bash('mysql -phunter2; mysql -phunter3'));
  expect(box.json(['show', id]).command).toBe('mysql -p[masked 1]; mysql -p[masked 2]');
  expect(stored(box)).not.toContain('hunter');
});

test('a denied Write leaves none of the values of the .env that it would have replaced', async () => {
  const { box, ask } = session();
  const file_path = box.write('.env', 'MAILER=plainvalue\nDB_PASSWORD=abc!\nDEBUG=false\n');
  const { id } = await ask(request('Write', { file_path, content: 'DEBUG=true\n' }));
  expect(box.ok(['show', id]).stdout).toMatch(/-MAILER=\[masked .*-DEBUG=false\n\+DEBUG=true/s);
  box.ok(['answer', id, 'deny']);
  expect(stored(box)).not.toMatch(/plainvalue|abc!/);
});

test.each(['its masked label', 'its true label', 'another host'])('a pick by %s gives the true label', async (way) => {
  const { box, agent, ask } = session();
  const { laptop, sync } = laptopFor(box, true);
  const { id, decision } = await ask(FORM);
  sync();
  const { label } = box.json(['show', id]).questions[0].options[1];
  expect(label).toMatch(MASK);
  (way === 'another host' ? laptop : box).ok(['answer', id, '--pick', way === 'its true label' ? LABELS[1] : label]);
  sync();
  const { updatedInput } = await decision();
  expect(updatedInput.answers).toEqual({ 'Which?': LABELS[1] });
  for (const trace of ['abc12', picksDigest([LABELS[1]])]) expect(stored(box)).not.toContain(trace);
  agent.send(ran(FORM, { tool_input: updatedInput }));
  expect(box.json(['show', id]).outcome).toMatchObject({ by: 'inbox', answer: { picks: [[label]] } });
});

test('a form shows its headers and previews, and two picks are never the label that reads like both', async () => {
  const { box, ask } = session();
  const options = [{ label: 'A', preview: 'one\n  two' }, { label: 'B' }, { label: 'A, B' }, { label: 'A\u00a0' }];
  const questions = ['First?', 'Second?'].map((question) => ({
    question,
    header: 'Layout',
    multiSelect: true,
    options,
  }));
  const { id } = await ask(request('AskUserQuestion', { questions }));
  expect(box.ok(['show', id]).stdout).toContain('1. [Layout] First? (one or more)\n  A\n    │ one\n    │   two\n  B');
  const input = JSON.stringify([['A', 'B'], 'A\\u00a0']);
  expect(box.json(['answer', id, '--from', '-'], { input }).outcome.answer.picks).toEqual([['A', 'B'], ['A\u00a0']]);
});

test('every face of the command line escapes a look-alike space, and shows a second line', async () => {
  const { box, ask } = session();
  const { id } = await ask(bash('echo ok\u00a0# x; touch ran\nreboot'));
  for (const args of [['status'], ['show', id], ['show', 's1'], ['answer', id, 'allow'], ['history']])
    expect(box.ok(args).stdout, args[0]).toMatch(/echo ok\\u00a0# x; touch ran( ⏎ |\n +)reboot/);
});

test("a row comes from the dialog's record, whatever its session's says", async () => {
  const { box, ask } = session();
  const { id } = await ask(bash('npm publish'));
  const edit = (file) => box.write(join(box.store, file), box.read(join(box.store, file)).replace('npm publish', 'ls'));
  edit(`sessions/${Object.keys(filesIn(join(box.store, 'sessions')))[0]}`);
  const text = 'Allow Bash? npm publish';
  expect(box.json(['status']).sessions).toMatchObject([{ message: text, dialogs: [{ text, answerable: true }] }]);
  edit(`dialogs/${id}.json`);
  expect(box.json(['status'])).toMatchObject({
    needsYou: 1,
    sessions: [{ message: 'What it asks cannot be shown.', dialogs: [{ answerable: false }] }],
  });
});

test('a dialog that is too large shows its start, masked and marked as cut', async () => {
  const { box, ask } = session();
  const { text } = await ask(bash(`mysql -phunter2 ${'x '.repeat(50_000)}`));
  expect(text).toMatch(/^Allow Bash\? mysql -p\[masked \w+\] x [x ]+…$/);
  expect(stored(box)).not.toContain('hunter2');
});

test('a last message is kept whole', () => {
  const box = sandbox();
  const message = `Warning: this drops the table.\n${'A line of the report.\n'.repeat(2500)}Shall I go on?`;
  agentIn(box).send(e.prompt(), { hook_event_name: 'Stop', last_assistant_message: message });
  expect(box.json(['show', 's1'])).toMatchObject({ mark: 'needs-you', message });
  expect(box.ok(['status']).stdout).toContain('… Shall I go on?');
});

test('a plan with no text is a plan, and says so', async () => {
  const { box, ask } = session();
  const { id, type, text } = await ask(request('ExitPlanMode', {}));
  expect([type, text]).toEqual(['plan', expect.stringMatching(/^Approve the plan\?\nIts text is missing/)]);
  expect(box.ok(['show', id]).stdout).toContain('Its text is missing');
});

test('an address or a file that leads elsewhere says where', async () => {
  const { box, ask } = session();
  const { id } = await ask(bash('curl https://github.com@evil.test/x'));
  expect(box.ok(['show', id]).stdout).toContain('leads to evil.test');
  const target = box.write('../.profile', 'a\n');
  fs.symlinkSync(target, join(box.project, 'notes.txt'));
  const edit = await ask(request('Edit', { file_path: 'notes.txt', old_string: 'a', new_string: 'b' }));
  expect(box.ok(['show', edit.id]).stdout).toContain(`leads to ${target}`);
});
