import { orNothing } from '../../domain/errors';
import { hasOnly, mappingIn, mappingsIn, textIn } from '../../domain/shape/values';
import { endOfFile } from '../../system/files/end-of-file';
import type { Payload } from '../client';

import { lastEntries, lastSaid, textOfContent } from '../common/transcript';

const MIB = 1024 * 1024;

/** The last entry of the hook's turn with this `type` anywhere in it. The transcript's format is undocumented. */
export function lastOfTurn(event: Payload, type: string, mostBytes = 16 * MIB): Payload | undefined {
  return orNothing(() => {
    const bytes = endOfFile(textIn(event.transcript_path), mostBytes);
    // Inside an agent's or a tool's text the quotes would be escaped, so such text cannot pass for an entry.
    const at = bytes?.lastIndexOf(`"type":"${type}"`) ?? -1;
    if (!bytes || at < 0) return undefined;
    const end = bytes.indexOf('\n', at);
    const line = bytes.toString('utf8', bytes.lastIndexOf('\n', at) + 1, end < 0 ? bytes.length : end);
    const entry = mappingIn(JSON.parse(line).payload);
    return entry.turn_id === event.turn_id ? entry : undefined;
  });
}

/** The plan with which a turn ended, if it did. The Stop event has only the text around it. */
export function planOf(payload: Payload): string | undefined {
  const item = mappingIn(lastOfTurn(payload, 'Plan', 2 * MIB)?.item);
  return item.type === 'Plan' ? textIn(item.text) : undefined;
}

/**
 * Whether this call of the shell will stay in its sandbox. Its request looks the same if it asks to leave, so only the
 * call's own arguments tell. Under any policy but `on-request`, Codex runs an approved command again outside the sandbox.
 */
export function staysInSandbox(event: Payload, callId: unknown): boolean {
  const { approval_policy: policy, sandbox_policy: sandbox } = lastOfTurn(event, 'turn_context') ?? {};
  if (policy !== 'on-request' && mappingIn(sandbox).type !== 'danger-full-access') return false;
  for (const { payload } of lastEntries(textIn(event.transcript_path))) {
    const { type, name, call_id, arguments: given } = mappingIn(payload);
    if (type !== 'function_call' || call_id !== callId) continue;
    const { sandbox_permissions: asked, ...rest } = mappingIn(orNothing(() => JSON.parse(textIn(given))));
    const isPlain = hasOnly(rest, 'cmd workdir yield_time_ms max_output_tokens tty login prefix_rule');
    return name === 'exec_command' && 'cmd' in rest && isPlain && (asked ?? 'use_default') === 'use_default';
  }
  return false;
}

export function saidBefore({ transcript_path }: Payload): string | undefined {
  return lastSaid(lastEntries(textIn(transcript_path)), ({ payload }) => {
    const { type, role, content } = mappingIn(payload);
    if (type === 'task_started') return { by: 'person', text: '' };
    return type === 'message' && role === 'assistant' ? { by: 'agent', text: textOfContent(content) } : undefined;
  });
}

function lastWith(path: string, key: string): Payload {
  for (const { payload } of lastEntries(path)) if (mappingIn(payload)[key]) return mappingIn(payload);
  return {};
}

/** The sandbox and the approvals of its last turn, but always a sandbox. The narrowest, where they cannot be read. */
export function permissionFlags(transcript: string): string[] {
  const { sandbox_policy, approval_policy: approvals } = lastWith(transcript, 'sandbox_policy');
  const { type } = mappingIn(sandbox_policy);
  const mayWrite = type === 'workspace-write' || type === 'danger-full-access';
  return [
    ...['--sandbox', mayWrite ? 'workspace-write' : 'read-only'],
    // The flag takes no `untrusted`. That comes from the project's trust level, which the flag would override.
    ...(approvals === 'untrusted' ? [] : ['--ask-for-approval', approvals === 'never' ? approvals : 'on-request']),
  ];
}

/** When the last of the windows that are used up resets. */
export function resetOfLimit(transcript: string): number | undefined {
  const windows = mappingsIn(Object.values(mappingIn(lastWith(transcript, 'rate_limits').rate_limits)));
  const resets = windows.flatMap(
    ({ used_percent, resets_at }) => (Number(used_percent) >= 100 && Number(resets_at)) || [],
  );
  return resets.length > 0 ? Math.max(...resets) * 1000 : undefined;
}
