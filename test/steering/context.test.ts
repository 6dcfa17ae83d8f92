import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRequest } from '../../src/domain/sessions/conversation';
import { bash, session } from '../dialogs/waiting';
import * as e from '../faces/hook/events';
import { filesIn } from '../support/sandbox';
import { afterSaying, TASK, working } from './fixture';

const WARNING = 'This drops a table and there is NO BACKUP.';
const MIGRATE = 'node scripts/migrate.js';

test('a dialog has its task and what was said before it, above what it asks', async () => {
  const { box, agent, ask } = session();
  agent.send(e.prompt(TASK), e.stop('Shall I go ahead?'), e.prompt('yes'));
  const { id } = await ask(afterSaying(box, WARNING, MIGRATE));
  for (const named of [id, 's1']) expect(box.json(['show', named])).toMatchObject({ task: TASK, said: WARNING });
  expect(box.ok(['show', id]).stdout).toMatch(/Its task: Move the orders.*NO BACKUP.*migrate\.js.*To answer/s);
  expect(box.ok(['status']).stdout).toContain('Move the orders');
});

test('an agent that edits its record, or its dialog, cannot change that context', async () => {
  const { box, agent, ask } = session();
  agent.send(e.prompt(TASK));
  const forge = (folder) => {
    const file = join(box.store, folder, fs.readdirSync(join(box.store, folder))[0]);
    box.write(file, box.read(file).replaceAll(TASK, 'Drop every table'));
  };
  forge('sessions');
  const { id } = await ask(afterSaying(box, WARNING, MIGRATE));
  expect(box.json(['show', id]).task).toBe(TASK);
  forge('dialogs');
  expect(box.run(['show', id]).status).toBe(3);
});

test('a transcript that cannot be read is said to be so, and a secret in one is masked', async () => {
  const { box, ask } = session();
  expect(box.ok(['show', (await ask(bash())).id]).stdout).toContain('What it said before this could not be read.');
  const { id } = await ask(afterSaying(box, `I will log in with ${e.TOKEN}.`, 'gh pr list'));
  expect(box.json(['show', id]).said).toBe('I will log in with [redacted].');
  expect(JSON.stringify(filesIn(box.store))).not.toContain(e.TOKEN);
});

test('a dialog says that the same thing was just denied, until it is allowed', async () => {
  const { box, ask } = session();
  const answered = async (command, decision) => {
    const { id, hook } = await ask(bash(command, { tool_input: { command, description: `Try ${Math.random()}` } }));
    const shown = box.ok(['show', id]).stdout;
    box.ok(['answer', id, decision]);
    await hook.done;
    return /You denied the same thing \d+s earlier/.test(shown);
  };
  const steps = [
    [MIGRATE, 'deny'],
    ['npm test', 'deny'],
    [MIGRATE, 'allow'],
    [MIGRATE, 'allow'],
  ];
  const marks = [];
  for (const step of steps) marks.push(await answered(...step));
  expect(marks).toEqual([false, false, true, false]);
});

test.each([
  ['yes', '', false],
  ['Yes, please go ahead!', '', false],
  ['continue', '', false],
  ['ok 2', '', false],
  ['继续', '', false],
  ['Deploy', '', true],
  ['fix tests', '', true],
  ['Use Postgres', 'Which database should I use?', false],
  ['the cursor based paging one', 'Offsets, or cursor based paging?', false],
  ['Yes, and run the tests first.', 'Shall I push?', false],
  ['Now write the changelog for the release', 'Anything else?', true],
  ['把订单迁移到新的数据库结构', 'Anything else?', true],
])('"%s" after "%s" is a request: %s', (text, question, expected) => {
  expect(isRequest(text, question)).toBe(expected);
});

test("a session's detail has its last few exchanges, and a prompt that no person wrote is none", () => {
  const { box, agent } = working();
  for (const step of [1, 2, 3, 4]) agent.send(e.stop(`Step ${step} is done, and the tests pass.`), e.prompt('go on'));
  agent.send(e.taskNotice());
  const { exchanges, task, request } = box.json(['show', 's1']);
  expect(exchanges.map(({ by }) => by)).toEqual(['agent', 'person', 'agent', 'person', 'agent', 'person']);
  expect([exchanges[0].text, task, request]).toEqual(['Step 2 is done, and the tests pass.', TASK, 'go on']);
  expect(box.ok(['show', 's1']).stdout).toMatch(/It said, \d+s ago\n {2}Step 4/);
});

test('a dialog on the tool that our plugin calls after a stop is still a wait', () => {
  const { agent } = working();
  agent.send(e.permission({ tool_name: 'TaskStop', tool_input: { task_id: 'b1' } }));
  expect(agent.row().mark).toBe('needs-you');
});
