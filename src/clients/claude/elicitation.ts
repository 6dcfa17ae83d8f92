import { textIn } from '../../domain/shape/values';
import type { ClientDialog, Payload } from '../client';
import { elicitationResult, readElicitation } from '../common/elicitation';

/** Claude Code shows an MCP server's form only once every Elicitation hook has ended without an answer. */
export function claudeForm(payload: Payload): ClientDialog {
  const request = { ...payload, requestedSchema: payload.requested_schema };
  const { content, whyNot } = readElicitation(textIn(payload.mcp_server_name), request, textIn(payload.cwd));
  if (whyNot) return { content, whyNot };
  return {
    content,
    isHiddenWhileHookWaits: true,
    dropsNoteOfAllow: true,
    dropsNoteOfDenial: true,
    respond: (answer) =>
      JSON.stringify({ hookSpecificOutput: { hookEventName: 'Elicitation', ...elicitationResult(content, answer) } }),
  };
}
