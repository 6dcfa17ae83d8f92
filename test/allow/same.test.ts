import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sectionsOf, WHOLE_INBOX } from '../../src/domain/inbox/sections';
import { bash, ran, request } from '../dialogs/waiting';
import { statusOf } from '../faces/hook/agent';
import { laptopFor } from '../support/laptop';
import { filesIn, sandbox } from '../support/sandbox';
import { serveIn } from '../support/web';
import { asking } from './asking';

const itemsIn = (box, view = WHOLE_INBOX) => sectionsOf(statusOf(box), view)[0];
const idsOf = (dialogs) => dialogs.map(({ id }) => id);

test('identical permissions of one project are one item, which can be opened', async () => {
  const box = sandbox();
  const same = [
    await asking(box, request('Bash', { command: 'npm test', description: 'Run the tests' })),
    await asking(box, request('Bash', { command: 'npm test', description: 'Check', timeout: 5 })),
  ];
  for (const other of [
    bash('npm test '),
    bash('npm test', { cwd: box.bin }),
    request('Bash', { command: 'npm test', dangerouslyDisableSandbox: true }),
    ...['a', 'b'].map((description) => request('mcp__tracker__create', { description })),
    ...[1, 2].map(() => request('ExitPlanMode', { plan: 'Ship it' })),
  ])
    await asking(box, other);
  const { count, subjects } = itemsIn(box);
  expect([count, subjects.length]).toEqual([9, 8]);
  expect(idsOf(subjects[0].same.map(({ dialog }) => dialog))).toEqual(idsOf(same));
  expect(itemsIn(box, { ...WHOLE_INBOX, apart: [subjects[0].dialog.group] }).subjects).toHaveLength(9);
  expect(box.ok(['status']).stdout).toMatch(/Asked 2 times, on desk\.\n.*allow\|deny --same\n/);
  expect(idsOf(box.json(['show', same[1].id]).same)).toEqual(idsOf(same));
});

test('--same answers those that were shown with it, on all hosts, and reports each', async () => {
  const desk = sandbox();
  const { laptop, sync } = laptopFor(desk, true);
  const [far, first, lost] = [await asking(desk), await asking(laptop), await asking(laptop)];
  desk.ok(['tick']);
  sync();
  laptop.ok(['show', first.id]);
  const late = await asking(laptop);
  lost.agent.send(ran(bash('npm test')));
  const { answered, leftOut } = laptop.json(['answer', first.id, 'deny', '--same', '--note', 'Not now']);
  expect(answered).toMatchObject([
    { id: first.id, status: 'answered' },
    { id: far.id, host: 'desk', status: 'sent' },
  ]);
  expect(leftOut).toMatchObject([
    { id: lost.id, reason: expect.stringContaining('pane') },
    { id: late.id, reason: expect.stringContaining('not shown') },
  ]);
  sync();
  for (const { decision } of [first, far]) expect(await decision()).toEqual({ behavior: 'deny', message: 'Not now' });
  expect(late.hook.child.exitCode).toBe(null);
  expect(laptop.run(['answer', first.id, 'allow', '--same']).status).toBe(3);
});

test("neither an agent's look nor the status bar counts as shown", async () => {
  const box = sandbox();
  const [first, second] = [await asking(box), await asking(box)];
  box.ok(['status'], { session: 's9' });
  box.ok(['status', '--short']);
  expect(box.ok(['answer', first.id, 'allow', '--same']).stdout).toMatch(
    new RegExp(`${first.id} on desk: allowed.\n  Allow Bash\\? npm test\n${second.id} on desk: It was not shown`),
  );
});

test("a session's record cannot slip another command into a group", async () => {
  const box = sandbox();
  const [first, second, other] = [await asking(box), await asking(box), await asking(box, bash('npm publish'))];
  const { group } = itemsIn(box).subjects[0].dialog;
  const [file] = Object.entries(filesIn(join(box.store, 'sessions'))).find(([, text]) => text.includes(other.id));
  const path = join(box.store, 'sessions', file);
  const record = JSON.parse(box.read(path));
  box.write(path, JSON.stringify({ ...record, dialog: { ...record.dialog, group } }));
  expect(itemsIn(box).subjects).toHaveLength(2);
  const { origin, token } = await serveIn(box);
  const body = JSON.stringify({ decision: 'allow', shown: idsOf([second, other]) });
  const reply = await fetch(`${origin}/v1/dialogs/${first.id}/answer-same`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}` },
    body,
  });
  expect(await reply.json()).toMatchObject({
    answered: [{ id: first.id }, { id: second.id }],
    leftOut: [{ id: other.id }],
  });
  expect(box.run(['answer', other.id, 'allow', '--same', '--always']).status).toBe(2);
});

test('two repositories of one name on one host are not one project, for a group or for the rule that is offered', async () => {
  const box = sandbox();
  const [ours, theirs] = ['a/api', 'b/api'].map((path) => join(box.home, path));
  for (const folder of [ours, theirs]) box.git('init', '-q', folder);
  const [first, second, other] = [
    await asking(box, bash('make', { cwd: ours })),
    await asking(box, bash('make', { cwd: ours })),
    await asking(box, bash('make', { cwd: theirs })),
  ];
  expect(idsOf(box.json(['show', first.id]).same)).toEqual(idsOf([first, second]));
  const [, words] = /needs (allow add .*)/.exec(box.ok(['show', first.id]).stdout);
  box.ok(words.split(' '));
  await Promise.all([first.decision(), second.decision()]);
  expect(box.json(['answer', other.id, 'deny']).status).toBe('answered');
});
