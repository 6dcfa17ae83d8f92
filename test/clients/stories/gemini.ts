const send = ({ box, id }, hook_event_name, fields) => [
  { session_id: id, cwd: box.project, hook_event_name, ...fields },
];
const asking = (session, details) => send(session, 'Notification', { notification_type: 'ToolPermission', details });
const form = (question) => ({
  tool_name: 'ask_user',
  tool_input: { questions: [{ question, type: 'choice', options: [{ label: 'Red' }, { label: 'Blue' }] }] },
});

export default {
  prompt: (session) => send(session, 'BeforeAgent', { prompt: 'Go on.' }),
  dialog: (session, command) => asking(session, { type: 'exec', command }),
  ran: (session, command) => send(session, 'AfterTool', { tool_name: 'run_shell_command', tool_input: { command } }),
  form: (session, question) => [
    ...send(session, 'BeforeTool', form(question)),
    ...asking(session, { type: 'ask_user' }),
  ],
  formAnswered: (session, question) => send(session, 'AfterTool', form(question)),
  stop: (session, prompt_response) => send(session, 'AfterAgent', { prompt_response }),
  end: (session) => [1, 2, 3].flatMap(() => send(session, 'SessionEnd', { reason: 'exit' })),
};
