import { basename } from 'node:path';
import type { ToolCall } from '../../domain/sessions/transitions';
import { mappingIn, textIn } from '../../domain/shape/values';
import type { Payload } from '../client';
import { toolCall } from '../common/hook-protocol';

// A permission dialog's event tells a kind and some details, and names no tool. So that the end of a call closes its
// own dialog, the two events are brought to the same `ToolCall` here.

export const FORM_TOOL = 'ask_user';
export const PLAN_TOOL = 'exit_plan_mode';
const SHELL_TOOL = 'run_shell_command';
const EDIT_TOOLS = ['write_file', 'replace'];

/** Only the file's name is used: one event has the path as the model wrote it, and the other with its links resolved. */
function edit(path: unknown, input?: Payload): ToolCall {
  return toolCall('edit', basename(textIn(path)), '', input);
}

export function callOfTool({ tool_name, tool_input, mcp_context }: Payload): ToolCall {
  const [tool, input] = [textIn(tool_name), mappingIn(tool_input)];
  const { server_name, tool_name: serverTool } = mappingIn(mcp_context);
  if (server_name) return toolCall(`${textIn(server_name)}/${textIn(serverTool)}`, '', '', input);
  if (EDIT_TOOLS.includes(tool)) return edit(input.file_path, input);
  return toolCall(tool || 'unnamed', tool === SHELL_TOOL ? textIn(input.command) : '', '', input);
}

/** Empty where the details do not tell which tool asks. */
export function callOfPermission({ type, command, filePath, serverName, toolName }: Payload): ToolCall {
  if (type === 'exec') return toolCall(SHELL_TOOL, textIn(command));
  if (type === 'edit') return edit(filePath);
  return type === 'mcp' ? toolCall(`${textIn(serverName)}/${textIn(toolName)}`) : {};
}
