// The inbox's items, through the operations that give them to a script. The screens draw the same ones.
import { expect, test } from 'vitest';
import { performCall } from '../../src/app/operations/table';
import { openContext } from '../../src/app/startup/open-context';
import { callOf } from '../../src/domain/inbox/action';
import { planFor, takeRecommendations } from '../../src/domain/inbox/actions/marked';
import { actionsOf } from '../../src/domain/inbox/item';
import { sectionsOf, subjectsIn, WHOLE_INBOX } from '../../src/domain/inbox/sections';
import { askSubject } from '../../src/domain/inbox/subject';
import { dialogStateWords } from '../../src/domain/words/dialogs';
import { bash, ran, session } from '../dialogs/waiting';
import { agentIn, contextOf, statusOf } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { laptopFor } from '../support/laptop';
import { sandbox } from '../support/sandbox';

const perform = (context, operation, input) => performCall(context, { operation, input });
const show = (box, id) => perform(contextOf(box), 'items.show', { id });
const act = (box, id, action, more) =>
  perform(contextOf(box), 'items.act', { id, action, version: show(box, id).version, ...more });
const offered = (box, id) => show(box, id).actions.flatMap(({ name, whyNot }) => (whyNot ? [] : name));

test('an ask offers what its state allows, and money, a stale diff and a replacement are confirmed', () => {
  const box = sandbox();
  const spend = box.add({ kind: 'spend', evidence: { note: '60 USD a month.' } }).id;
  expect(offered(box, spend)).toEqual(['rule:y', 'rule:n', 'comment', 'hold', 'snooze']);
  expect(() => act(box, spend, 'rule:y')).toThrow('This ask is about money. Rule “Use Redis”?');
  expect(act(box, spend, 'rule:y', { confirmed: true, note: 'One month' }).message).toMatch(/^Ruled “Use Redis” with/);
  expect(offered(box, spend)).toEqual(['rule:y', 'rule:n', 'reopen']);

  const { id } = box.add({ title: 'Page by cursor?' });
  act(box, id, 'rule:y');
  expect(() => act(box, id, 'rule:n')).toThrow('This replaces the ruling in force.');
  expect(() => act(box, id, 'comment', { text: 'Why?' })).toThrow('This ask is ruled.');
  expect(box.json(['show', id])).toMatchObject({ ruling: { key: 'y' }, comments: [] });

  box.write('a.txt', 'old\n');
  const edit = box.add({
    kind: 'edit',
    title: 'Reword?',
    evidence: { files: [{ path: 'a.txt', old: 'old', new: 'new' }] },
  });
  box.write('a.txt', 'other\n');
  expect(() => act(box, edit.id, 'rule:y')).toThrow('Its diff no longer applies.');
  expect(act(box, edit.id, 'rule:n').result.ruling.key).toBe('n');
});

test('an act is refused on an item that has changed since it was read, and to an agent', () => {
  const box = sandbox();
  const { id } = box.add();
  const input = { id, action: 'rule:y', version: show(box, id).version };
  const asAgent = openContext(box.optionsFor({ session: 's2' }));
  expect(() => perform(asAgent, 'items.act', input)).toThrow('Only the person');
  box.ok(['amend', id, '--title', 'Drop the sessions?'], { session: 's1' });
  expect(() => perform(contextOf(box), 'items.act', input)).toThrow('has changed since it was read');
  expect(box.json(['show', id]).status).toBe('open');
});

test('one id names a dialog, a session or a reply', async () => {
  const { box, ask } = session();
  const dialog = await ask(bash('rm -rf ~/data'));
  expect(show(box, dialog.id.slice(-6))).toMatchObject({ type: 'dialog', id: dialog.id, title: 'Allow Bash?' });
  expect(() => act(box, dialog.id, 'allow')).toThrow('This is destructive. Allow it?');
  act(box, dialog.id, 'deny', { note: 'Not that' });
  expect(await dialog.decision()).toEqual({ behavior: 'deny', message: 'Not that' });

  agentIn(box, 'other').send(e.prompt(), e.stop(e.ASK));
  act(box, 'desk:oth', 'snooze', { text: '2h' });
  expect(offered(box, 'other')).toEqual(['reply', 'dismiss', 'unsnooze']);
  const reply = act(box, 'other', 'reply', { text: 'Cursors.' }).result;
  expect(act(box, reply.id, 'clear').message).toBe('The reply to the claude session in project on desk is cleared.');
  expect(() => show(box, 'nothing-such')).toThrow('No need, dialog, session or reply matches "nothing-such"');
});

test.each([
  ['rule:y', { status: 'ruled' }, { status: 'open', held: true }],
  ['hold', { held: true }, { held: false }],
  ['snooze', { snoozedUntil: expect.any(String) }, { snoozedUntil: null }],
])('the undo of %s takes it back', (name, done, undone) => {
  const box = sandbox();
  const { id } = box.add();
  const action = actionsOf(askSubject(box.json(['show', id]))).find((each) => each.name === name);
  const { undo } = action.outcome(performCall(contextOf(box), callOf(action)), Date.now());
  expect(box.json(['show', id])).toMatchObject(done);
  for (const call of undo.calls) performCall(contextOf(box), call);
  expect(box.json(['show', id])).toMatchObject(undone);
});

test('a waiting session comes after the blocking asks and before the rest, and no view hides a blind spot', () => {
  const box = sandbox();
  const optional = box.add({ title: 'Page by cursor?', default: 'y', decideBy: '2h' }).id;
  const blocking = box.add().id;
  agentIn(box, 'waiter').send(e.prompt(), e.stop(e.ASK));
  box.write(`${box.store}/needs/260101-1200-0001.yaml`, '{');
  const listed = (view) => subjectsIn(sectionsOf(statusOf(box), { ...WHOLE_INBOX, ...view })).map(({ ref }) => ref);
  const spot = expect.stringMatching(/^spot:unreadable/);
  expect(listed()).toEqual([`need:${blocking}`, 'session:desk:waiter', `need:${optional}`, spot]);
  expect(listed({ search: 'page CURSOR?' })).toEqual([`need:${optional}`, spot]);
  expect(listed({ project: 'elsewhere' })).toEqual([spot]);
});

test('an act is refused where it would do more than it did when the item was read', () => {
  const box = sandbox();
  const { id } = box.add({ kind: 'spend', evidence: { note: '60 USD a month.' } });
  const input = { id, action: 'rule:y', version: show(box, id).version, confirmed: true };
  box.ok(['rule', id, 'n']);
  expect(() => perform(contextOf(box), 'items.act', input)).toThrow('has changed since it was read');

  const ruled = show(box, id);
  expect(ruled.actions[0].confirmation).toContain('This replaces the ruling in force.');
  box.ok(['rule', id, '--note', 'Half of it', '--change']);
  const reopen = { id, action: 'reopen', version: ruled.version };
  expect(() => perform(contextOf(box), 'items.act', reopen)).toThrow('has changed since it was read');
  expect(box.json(['show', id]).ruling.note).toBe('Half of it');
});

test("a dialog's item does not answer or dismiss what its session has asked since", async () => {
  const { box, agent, ask } = session();
  const dialog = await ask(bash());
  act(box, dialog.id, 'deny');
  const { version } = show(box, dialog.id);
  agent.send(e.stop(e.ASK));
  for (const action of ['reply', 'dismiss', 'snooze']) {
    const input = { id: dialog.id, action, version, ...(action === 'reply' && { text: 'Yes.' }) };
    expect(() => perform(contextOf(box), 'items.act', input)).toThrow('has changed since it was read');
  }
});

test('words that an action has no place for are refused, and not dropped', () => {
  const box = sandbox();
  const { id } = box.add();
  expect(() => act(box, id, 'rule:y', { text: 'Only in staging' })).toThrow('takes no text');
  expect(() => act(box, id, 'snooze', { note: 'Ask Kim first' })).toThrow('takes no note');
  expect(box.json(['show', id])).toMatchObject({ status: 'open', snoozedUntil: null });
});

test.each([
  ['its pane', ({ agent }) => agent.send(ran(bash())), 'Its pane was first, so your answer (denied) had no effect.'],
  [
    'an allow',
    ({ box }, id) => box.ok(['answer', id, 'allow']),
    'Your deny came too late: an earlier allow had reached it.',
  ],
])('a denial that %s was just ahead of is listed until it is closed', async (_, first, words) => {
  const story = session();
  const { id, hook } = await story.ask(bash());
  const context = contextOf(story.box);
  first(story, id);
  await hook.done;
  expect(() => perform(context, 'dialogs.answer', { id, decision: 'deny' })).toThrow('was not answered');
  const lost = () => perform(context, 'lostAnswers.list', {}).dialogs.map(dialogStateWords);
  expect([lost(), lost()]).toEqual([[words], [words]]);
  perform(context, 'lostAnswers.close', { id });
  expect(lost()).toEqual([]);
});

test('an ask that was snoozed on its way to a ruling in bulk is left out', () => {
  const box = sandbox();
  const ask = box.add();
  const action = takeRecommendations([planFor({ shown: ask, ask, draft: {}, isUnread: false })]);
  box.ok(['snooze', ask.id, '--until', '2h']);
  const { more } = action.outcome(performCall(contextOf(box), action));
  expect([more, box.json(['show', ask.id]).status]).toEqual([[expect.stringContaining('you have snoozed it')], 'open']);
});

test('an ask of a host that does not trust this one warns of that beforehand, and is not ruled in bulk', () => {
  const desk = sandbox();
  const { id } = desk.add();
  const { laptop } = laptopFor(desk, false);
  expect(show(laptop, id).warnings).toMatchObject([{ text: expect.stringContaining('desk does not trust this host') }]);
  const ask = laptop.json(['show', id]);
  expect(planFor({ shown: ask, ask, draft: {}, isUnread: false }).words).toContain('it has a warning');
});
