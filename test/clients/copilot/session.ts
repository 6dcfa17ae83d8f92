import * as fs from 'node:fs';
import { dirname, join } from 'node:path';

/** Plays one session of Copilot CLI: it writes the log, and runs our hook. */
export function copilotSession(box, sessionId = 'c1') {
  const transcriptPath = join(box.home, '.copilot/session-state', sessionId, 'events.jsonl');
  fs.mkdirSync(dirname(transcriptPath), { recursive: true });
  const log = (type, data = {}, agentId?, timestamp = new Date()) =>
    fs.appendFileSync(transcriptPath, `${JSON.stringify({ type, data, agentId, timestamp })}\n`);
  const inputOf = (fields) => ({ sessionId, timestamp: Date.now(), cwd: box.project, transcriptPath, ...fields });
  const start = (event, fields = {}) => {
    const input = inputOf(fields);
    const running = box.start(['hook', 'copilot', '--event', event], { input: JSON.stringify(input) });
    return { done: running.done, logStart: () => log('hook.start', { hookType: event, input }) };
  };
  const hook = async (event, fields?) => {
    const { done, logStart } = start(event, fields);
    logStart();
    const { stdout } = await done;
    log('hook.end', { hookType: event });
    return stdout;
  };
  return {
    log,
    inputOf,
    start,
    hook,
    async prompt(prompt) {
      const output = await hook('userPromptSubmitted', { prompt });
      log('user.message', { content: prompt });
      return output;
    },
    request(id, command, agentId?) {
      log('tool.execution_start', { toolCallId: id, toolName: 'bash', arguments: { command } }, agentId);
      const permissionRequest = { kind: 'shell', toolCallId: id, fullCommandText: command };
      log('permission.requested', { requestId: id, permissionRequest }, agentId);
    },
    notify: (message, type = 'permission_prompt') => hook('notification', { notification_type: type, message }),
    decide: (id, kind) => log('permission.completed', { requestId: id, toolCallId: id, result: { kind } }),
    stop(content) {
      log('assistant.message', { content });
      return hook('agentStop');
    },
    row: () => box.run(['status', '--json']).json.sessions.find(({ id }) => id === sessionId),
  };
}
