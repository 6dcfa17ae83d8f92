import { expect, test } from 'vitest';
import { bash, dialogsIn } from '../../dialogs/waiting';
import { until } from '../../support/sandbox';
import { daemonSession } from './daemon-session';

const CALL = { cmd: 'npm test' };

test.each([
  ['stays in its sandbox', 'on-request', CALL, 'accept'],
  ['asks to leave it', 'on-request', { ...CALL, sandbox_permissions: 'require_escalated' }, 'decline'],
  ['has an argument that we do not know', 'on-request', { ...CALL, shell: '/tmp/sh' }, 'decline'],
  ['would be run again outside it', 'untrusted', CALL, 'decline'],
  ['is not in the transcript', 'on-request', undefined, 'decline'],
])('a rule and a call that %s', async (_, approval_policy, call, decision) => {
  const { box, agent, daemon, heard } = await daemonSession();
  box.ok(['allow', 'add', 'npm test']);
  const entries = [
    { type: 'turn_context', payload: { turn_id: 't1', approval_policy, sandbox_policy: { type: 'workspace-write' } } },
    { payload: { type: 'function_call', name: 'exec_command', call_id: 'c1', arguments: JSON.stringify(call) } },
  ].slice(0, call ? 2 : 1);
  const transcript_path = box.write(
    `${box.home}/rollout.jsonl`,
    entries.map((each) => `${JSON.stringify(each)}\n`).join(''),
  );
  const params = { itemId: 'c1', command: "/bin/bash -lc 'npm test'", cwd: box.project };
  await daemon.call('test/ask', { method: 'item/commandExecution/requestApproval', params });
  agent.send({ ...bash('npm test'), turn_id: 't1', transcript_path });

  if (decision === 'decline') {
    const { id } = await until(() => dialogsIn(box).find(({ answerable }) => answerable));
    box.ok(['answer', id, 'deny']);
  }
  expect(await until(async () => (await heard())[0])).toMatchObject({ decision });
});
