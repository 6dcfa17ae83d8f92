const send = ({ box, id }, type, properties) => [{ type, session_id: id, cwd: box.project, properties }];
const parts = (text) => [{ type: 'text', text }];
const options = [{ label: 'Red' }, { label: 'Blue' }];

export default {
  prompt: (session) => send(session, 'chat.message', { parts: parts('Go on.') }),
  dialog: (session, command) =>
    send(session, 'permission.asked', { id: command, permission: 'bash', patterns: [command], metadata: { command } }),
  ran: (session, command) => [
    ...send(session, 'permission.replied', { requestID: command, reply: 'once' }),
    ...send(session, 'tool.execute.after', { tool: 'bash' }),
  ],
  form: (session, question) => send(session, 'question.asked', { id: 'que_1', questions: [{ question, options }] }),
  formAnswered: (session) => send(session, 'question.replied', { requestID: 'que_1', answers: [['Red']] }),
  stop: (session, text) =>
    send(session, 'session.idle', { message: { info: { role: 'assistant', finish: 'stop' }, parts: parts(text) } }),
  end: (session) => send(session, 'dispose'),
};
