import { expect, test } from 'vitest';
import { stoppedAtStep } from '../support/records';
import { sandbox } from '../support/sandbox';

function hookOf(box) {
  return (hook_event_name, { session_id = 's1', env = {} } = {}) => {
    const input = JSON.stringify({ session_id, hook_event_name, tool_name: 'Bash' });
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
