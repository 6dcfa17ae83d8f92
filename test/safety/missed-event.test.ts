import { expect, test } from 'vitest';
import { recordEvent } from '../../src/app/hooks/record-event';
import { performCall } from '../../src/app/operations/table';
import { actionsOf } from '../../src/domain/inbox/item';
import { spotSubject } from '../../src/domain/inbox/subject';
import { contextOf, statusOf } from '../faces/hook/agent';
import { minutesLater } from '../support/clock';
import { stoppedAtStep } from '../support/records';
import { sandbox } from '../support/sandbox';

function hookOf(box) {
  return (hook_event_name, { session_id = 's1', env = {}, ...more } = {}) => {
    const input = JSON.stringify({ session_id, hook_event_name, tool_name: 'Bash', ...more });
    box.ok(['hook', 'claude'], { input, env: { CLAUDE_PID: String(process.pid), ...env } });
  };
}

test('a dialog that its hook could not record rules out "all clear", until the session is heard from again', () => {
  const box = sandbox();
  const hook = hookOf(box);
  hook('UserPromptSubmit');
  expect(box.json(['status']).allClear).toBe(true);

  // The store's disk is full, and the state folder's is not.
  hook('PermissionRequest', { env: { ...stoppedAtStep(1, 'ENOSPC'), XDG_STATE_HOME: `${box.home}/.cache/state` } });
  box.env.XDG_STATE_HOME = `${box.home}/.cache/state`;
  expect(box.json(['status'])).toMatchObject({
    allClear: false,
    unreadable: [{ problem: expect.stringContaining('a hook could not write') }],
  });

  hook('Stop');
  expect(box.json(['status'])).toMatchObject({ allClear: true, unreadable: [] });
});

test.each([
  ['is named', {}],
  ['may be named in that config', { NEEDS_DIR: '' }],
])('a dialog that came while the config was broken rules out "all clear", where the store %s', (_, env) => {
  const box = sandbox({ env });
  const hook = hookOf(box);
  hook('UserPromptSubmit');
  box.configure({ peer: [] });
  hook('PermissionRequest');
  box.configure({});
  box.ok(['hook', 'statusline'], { input: JSON.stringify({ session_id: 's1', cost: { total_cost_usd: 1 } }) });
  expect(box.json(['status'])).toMatchObject({
    allClear: false,
    unreadable: [{ file: expect.stringMatching(/^sessions\/\w+/) }],
  });

  hook('Stop');
  expect(box.json(['status']).allClear).toBe(true);
});

test('a session that was never recorded is missed too, until it ends', () => {
  const box = sandbox();
  const hook = hookOf(box);
  hook('UserPromptSubmit');
  for (const [event, allClear] of [
    ['PermissionRequest', false],
    ['SessionEnd', true],
  ]) {
    box.configure({ peer: [] });
    hook(event, { session_id: 'other' });
    box.configure({});
    expect(box.json(['status']).allClear).toBe(allClear);
  }
});

test('a lost question outlasts the days, keeps its host from signing off, and goes when the person has looked', () => {
  const box = sandbox();
  const hook = hookOf(box);
  hook('UserPromptSubmit');
  box.configure({ peer: [] });
  hook('Stop', { last_assistant_message: 'Shall I drop the table?' });
  box.configure({});
  const later = minutesLater(30 * 24 * 60);
  expect(box.json(['status'], later).blindSpots).toMatchObject([
    {
      cause: 'event-lost',
      message: expect.stringContaining('the claude session in project'),
      mend: 'needs dismiss lost-events',
    },
    { cause: 'session-stalled' },
  ]);
  expect(box.run(['tick', '--sign-off']).stderr).toContain('did not sign off');
  box.ok(['dismiss', 'lost-events']);
  expect(box.json(['status']).allClear).toBe(true);
});

const turnEnd = (tasks) => ({ type: 'turn-end', turn: { text: 'Done.', tasks, hasCrons: false } });
const LOST = {
  dialog: { type: 'dialog', dialog: { type: 'dialog', tool: 'Bash', text: 'rm -r build', options: [] } },
  question: turnEnd([]),
};

test.each([
  ['another call', { type: 'tool-end', call: { tool: 'Grep' } }, ['dialog', 'question']],
  ['another dialog', LOST.dialog, ['dialog', 'question']],
  ['a second process', { type: 'start', followsClear: false }, ['dialog', 'question']],
  ['a prompt that no person wrote', { type: 'prompt', text: '', isFromPerson: false }, ['dialog', 'question']],
  ["a turn's end, with a subagent at work", turnEnd([{ description: 'Explore' }]), ['dialog', 'question']],
  ["a turn's end", turnEnd([]), ['question']],
  ["the person's prompt", { type: 'prompt', text: 'Yes.', isFromPerson: true }, []],
  ["the session's end", { type: 'end', isReplaced: false }, []],
])('what a lost event may still hide after %s', (_, event, expected) => {
  const stillLost = Object.keys(LOST).filter((kind) => {
    const box = sandbox();
    const send = (sent, finish) => recordEvent(contextOf(box), { sessionId: 's1', agent: 'other' }, sent, finish);
    send({ type: 'prompt', text: 'Go.', isFromPerson: true });
    expect(() => send(LOST[kind], () => expect.unreachable('ENOSPC'))).toThrow('ENOSPC');
    send(event);
    return statusOf(box).blindSpots.some(({ cause }) => cause === 'event-lost');
  });
  expect(stillLost).toEqual(expected);
});

test("a screen lists each session's lost event by itself, and dismisses only the one that it showed", () => {
  const box = sandbox();
  const hook = hookOf(box);
  for (const session_id of ['s1', 's2']) hook('UserPromptSubmit', { session_id });
  box.configure({ peer: [] });
  for (const session_id of ['s1', 's2']) hook('PermissionRequest', { session_id });
  box.configure({});
  const spots = () => statusOf(box).blindSpots.map((spot) => spotSubject(spot, []));
  const [first, second] = spots();
  expect(first.ref).not.toBe(second.ref);
  performCall(contextOf(box), actionsOf(first)[0]);
  expect(spots().map(({ ref }) => ref)).toEqual([second.ref]);
});
