import { existsSync } from 'node:fs';
import { mappingIn, mappingsIn, textIn } from '../../domain/shape/values';
import type { Payload } from '../client';
import { targetOf } from '../common/hook-protocol';
import { lastEntries, lastSaid, onceWritten, type Speech, textOfContent } from '../common/transcript';

const WRITTEN_WITHIN_MS = 600;

function speechIn({ type, message, isMeta }: Payload): Speech {
  const text = textOfContent(mappingIn(message).content);
  if (type === 'assistant') return { by: 'agent', text };
  return type === 'user' && !isMeta && text.trim() !== '' ? { by: 'person', text } : undefined;
}

/** Whether the transcript has come as far as the call that the event is about: it has that call, and no result for it. */
function hasCall(path: string, payload: Payload): true | undefined {
  const ended = new Set<unknown>();
  for (const entry of lastEntries(path)) {
    for (const { type, id, name, input, tool_use_id } of mappingsIn(mappingIn(entry.message).content)) {
      if (type === 'tool_result') ended.add(tool_use_id);
      const isIt = name === payload.tool_name && targetOf({ tool_input: input }) === targetOf(payload);
      if (type === 'tool_use' && isIt && !ended.has(id)) return true;
    }
    if (speechIn(entry)?.by === 'person') return undefined;
  }
  return undefined;
}

export function saidBefore(payload: Payload): string | undefined {
  const [main, subagent] = [textIn(payload.transcript_path), textIn(payload.agent_id)];
  const path = subagent ? main.replace(/\.jsonl$/, `/subagents/agent-${subagent}.jsonl`) : main;
  if (!existsSync(path)) return undefined;
  if (payload.tool_name) onceWritten(WRITTEN_WITHIN_MS, () => hasCall(path, payload));
  return lastSaid(lastEntries(path), speechIn);
}
