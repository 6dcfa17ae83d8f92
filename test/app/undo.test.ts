// Undo takes back that very act, or refuses.
import { expect, test } from 'vitest';
import { performCall } from '../../src/app/operations/table';
import { callOf } from '../../src/domain/inbox/action';
import { actionsOf } from '../../src/domain/inbox/item';
import { askSubject, sessionSubject } from '../../src/domain/inbox/subject';
import { agentIn, contextOf } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { laptopFor } from '../support/laptop';
import { sandbox } from '../support/sandbox';

/** Takes an action as a screen would, and gives a function that presses its Undo. */
function done(box, subject, name) {
  const action = actionsOf(subject).find((each) => each.name === name);
  const { undo } = action.outcome(performCall(contextOf(box), callOf(action)), Date.now(), '');
  return () => undo.outcome(undo.calls.map((call) => ({ result: performCall(contextOf(box), call) })));
}

function asked(...commands) {
  const box = sandbox();
  const { id } = box.add({ default: 'y', decideBy: '2h' });
  const run = (lines) => lines.map((line) => box.ok([line.split(' ')[0], id, ...line.split(' ').slice(1)]));
  const shown = () => box.json(['show', id]);
  run(commands);
  return { box, id, run, shown, act: (name) => done(box, askSubject(shown()), name) };
}

test.each([
  ['rule:y', [], ['rule n --change']],
  ['rule:y', [], ['hold', 'rule y']],
  ['rule:y', [], ['hold', 'hold --release']],
  ['rule:y', ['rule n'], ['hold']],
  ['hold', [], ['hold --release', 'hold']],
  ['release', ['hold'], ['rule n']],
  ['snooze', [], ['snooze --until 3d']],
  ['snooze', [], ['rule n']],
  ['unsnooze', ['snooze --until 2h'], ['snooze --until 3d']],
])('the undo of %s after %j is refused once %j has followed', (name, before, since) => {
  const { run, shown, act } = asked(...before);
  const undo = act(name);
  run(since);
  const later = shown();
  expect(undo).toThrow(expect.objectContaining({ code: 'refused' }));
  expect(shown()).toEqual(later);
});

test('so is one after a ruling that another host made before it had ours', () => {
  const { box, id, shown, act } = asked();
  const { laptop, sync } = laptopFor(box, true);
  laptop.ok(['rule', id, 'n']);
  const undo = act('rule:y');
  sync();
  expect(undo).toThrow('you answered differently on two machines');
  expect(shown().disputed).toBe(true);
});

test("an overruled default is not put back as the person's word: the ask is held", () => {
  const { box, id, shown, act } = asked();
  box.makeDue(id);
  box.ok(['tick']);
  expect(act('rule:n')().text).toContain('is open again, and held');
  expect(shown()).toMatchObject({ status: 'open', held: true });
});

test.each([
  ['dismiss', ['dismiss', 's1']],
  ['snooze', ['snooze', 's1', '--until', '3d']],
])("the undo of a session's %s leaves alone the one of its next question", (name, again) => {
  const box = sandbox();
  const agent = agentIn(box);
  agent.send(e.prompt(), e.stop(e.ASK));
  const undo = done(box, sessionSubject(agent.row()), name);
  agent.send(e.prompt(), e.stop('Should I drop the old table?'));
  box.ok(again);
  expect(undo).toThrow('since');
  expect(box.json(['status']).needsYou).toBe(0);
});
