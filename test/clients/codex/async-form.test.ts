import { expect, test } from 'vitest';
import { bash, dialogsIn } from '../../dialogs/waiting';
import { jobsEnded } from '../../faces/hook/agent';
import * as e from '../../faces/hook/events';
import { until } from '../../support/sandbox';
import { daemonSession } from './daemon-session';

const TOOL = 'request_user_input_async';
const TAG = 'send_user_message_question_reply';
const QUESTIONS = [{ title: 'Which colour?', options: ['Red', 'Blue'] }, { title: 'Which name?' }];
const call = (hook_event_name, tool_use_id = 'c1') => ({
  hook_event_name,
  tool_name: TOOL,
  tool_input: { questions: QUESTIONS },
  tool_use_id,
});
const idOf = (callId, at) => JSON.stringify([TOOL, callId, at]);
const tagged = (answers) => `<${TAG}>\n${JSON.stringify(answers)}\n</${TAG}>`;
const answerTo = (callId, at) => tagged([{ answer: 'Red', questionItemId: idOf(callId, at) }]);

async function asked(...events) {
  const session = await daemonSession();
  const dialog = await session.announce(events[0], () => ({}));
  for (const event of events.slice(1)) session.agent.send({ turn_id: 't1', ...event });
  return { ...session, dialog };
}

test.each(['PreToolUse', 'PostToolUse'])('a question that %s tells of waits until the person writes', async (name) => {
  const { box, agent, set, status, dialog } = await asked(call(name));
  expect(dialog.questions).toMatchObject([
    { question: 'Which colour?', options: [{ label: 'Red' }, { label: 'Blue' }] },
    { question: 'Which name?', options: [] },
  ]);
  const notice = 'needs: there is news on what you asked. Run `needs wait n-1` to read it.';
  const others = ['PreToolUse', 'PostToolUse'].map((hook_event_name) => ({ ...bash(), hook_event_name }));
  for (const event of [...others, e.stop('All done.'), e.prompt(notice), { hook_event_name: 'Interrupt' }])
    agent.send(event);
  await set({ status: 'idle' });
  expect(status()).toMatchObject({ allClear: false, sessions: [{ mark: 'needs-you', dialogs: [{ id: dialog.id }] }] });
  agent.send(e.prompt('Red, and call it Tom'));
  expect(dialogsIn(box)).toEqual([]);
});

test('once the turn has ended, a reply answers it, unless that was written in the turn', async () => {
  const { box, agent, set, heard } = await asked(call('PreToolUse'));
  box.ok(['reply', 's1', 'Yes']);
  await set({ status: 'idle' });
  agent.send(e.stop());
  box.ok(['reply', 's1', 'Red, and call it Tom']);
  await until(async () => (await heard()).length > 0);
  const { blindSpots } = box.json(['status']);
  agent.send(e.prompt('Red, and call it Tom'));
  expect(await heard()).toMatchObject([{ input: [{ text: 'Red, and call it Tom' }] }]);
  expect(blindSpots).toMatchObject([{ cause: 'reply-held-back' }]);
});

test('a call that Codex refuses asks nothing', async () => {
  const { box, agent } = await daemonSession();
  const refused = [[], [' '], [{ label: 'Red' }]].map((options) => ({ title: 'Which?', options }));
  for (const question of [...refused, { question: 'Which?' }, { title: 'Which?', header: 'Colour' }])
    agent.send({ ...call('PreToolUse'), tool_input: { questions: [question] } });
  expect(dialogsIn(box)).toEqual([]);
});

test('each answer in the pane counts for its own question of its own call', async () => {
  const { box, agent, announce, dialog } = await asked(call('PreToolUse'));
  const second = await announce(call('PreToolUse', 'c2'), () => ({}));
  const open = () => dialogsIn(box).map(({ id }) => id);
  for (const text of [answerTo('c1', 0), answerTo('c2', 1), `<${TAG}>[damaged`]) agent.send(e.prompt(text));
  expect(open()).toEqual([dialog.id, second.id]);
  agent.send(e.prompt(`${answerTo('c9', 0)}\n${answerTo('c2', 0)}`));
  expect(open()).toEqual([dialog.id]);
  agent.send(e.prompt(answerTo('c1', 1)));
  expect(open()).toEqual([]);
});

test.each([
  [['--pick', 'blue', '--pick', 'Tom', '--note', 'Hm'], 'Blue\nuser_note: Hm', 'Tom'],
  [['deny'], 'I decline to answer.', 'I decline to answer.'],
])('both events of a call make one form, which is answered by %j', async (args, ...answers) => {
  const { box, heard, dialog } = await asked(call('PreToolUse'), call('PostToolUse'), e.stop());
  box.ok(['answer', dialog.id, ...args]);
  await jobsEnded(box);
  const sent = answers.map((answer, at) => ({ answer, question: QUESTIONS[at].title, questionItemId: idOf('c1', at) }));
  expect(await heard()).toEqual([{ threadId: 's1', input: [{ type: 'text', text: tagged(sent) }] }]);
  expect(dialogsIn(box)).toEqual([]);
});

test('an answer that Codex does not take leaves the question open, and says why', async () => {
  const { box, set, dialog } = await asked(call('PreToolUse'));
  await set({ refuses: ['turn/start'] });
  expect(box.run(['answer', dialog.id, 'deny']).status).toBe(3);
  const [row] = await until(() => dialogsIn(box).every(({ why }) => why) && dialogsIn(box));
  expect(row).toMatchObject({ id: dialog.id, why: expect.stringContaining('codex queue') });
});
