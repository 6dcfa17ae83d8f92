import { copilotSession } from '../copilot/session';

/** Writes the log as it stands when the hook starts, and gives the hook's input. */
function send({ box, id }, event, fields = {}, entries = []) {
  const { log, inputOf } = copilotSession(box, id);
  const input = inputOf(fields);
  for (const [type, data] of [...entries, ['hook.start', { hookType: event, input }]]) log(type, data);
  return [{ args: ['--event', event], ...input }];
}

const form = (message) => ({
  toolName: 'ask_user',
  toolArgs: { message, requestedSchema: { properties: { colour: { type: 'string', enum: ['Red', 'Blue'] } } } },
});

export default {
  prompt: (session) => send(session, 'userPromptSubmitted', { prompt: 'Go on.' }),
  dialog(session, command) {
    copilotSession(session.box, session.id).request(command, command);
    return send(session, 'notification', {
      notification_type: 'permission_prompt',
      message: `Run command: ${command}`,
    });
  },
  ran: (session, command) =>
    send(session, 'postToolUse', { toolName: 'bash', toolArgs: { command } }, [
      ['permission.completed', { requestId: command, result: { kind: 'approved' } }],
      ['tool.execution_complete', { toolCallId: command }],
    ]),
  form: (session, question) =>
    send(session, 'preToolUse', form(question), [['tool.execution_start', { toolCallId: 'f', toolName: 'ask_user' }]]),
  formAnswered: (session, question) =>
    send(session, 'postToolUse', form(question), [['tool.execution_complete', { toolCallId: 'f' }]]),
  stop: (session, content) => send(session, 'agentStop', {}, [['assistant.message', { content }]]),
  end: (session) => send(session, 'sessionEnd', { reason: 'user_exit' }),
};
