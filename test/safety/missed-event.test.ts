import { expect, test } from 'vitest';
import { stoppedAtStep } from '../support/records';
import { sandbox } from '../support/sandbox';

test('a dialog that its hook could not record rules out "all clear", until the session is heard from again', () => {
  const box = sandbox();
  const hook = (hook_event_name, env = {}) => {
    const input = JSON.stringify({ session_id: 's1', hook_event_name, tool_name: 'Bash' });
    box.ok(['hook', 'claude'], { input, env: { CLAUDE_PID: String(process.pid), ...env } });
  };
  hook('UserPromptSubmit');
  expect(box.json(['status']).allClear).toBe(true);

  // The store's disk is full, and the state folder's is not.
  hook('PermissionRequest', { ...stoppedAtStep(1, 'ENOSPC'), XDG_STATE_HOME: `${box.home}/.cache/state` });
  box.env.XDG_STATE_HOME = `${box.home}/.cache/state`;
  expect(box.json(['status'])).toMatchObject({
    allClear: false,
    unreadable: [{ problem: expect.stringContaining('a hook could not write') }],
  });

  hook('Stop');
  expect(box.json(['status'])).toMatchObject({ allClear: true, unreadable: [] });
});
