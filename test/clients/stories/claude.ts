import * as e from '../../faces/hook/events';

// A story gives a client's own events for each step of ../story.test.ts. A step gets `{box, id, pid}` and its text, and
// returns payloads. A payload's `args` are added to the hook's command line.

const send = ({ box, id }, ...events) => events.map((event) => ({ session_id: id, cwd: box.project, ...event }));
const call = (hook_event_name, tool_name, tool_input) => ({ hook_event_name, tool_name, tool_input });

/** The steps of a client that speaks this hook protocol, and asks its questions with `formTool`. */
export function protocolStory(formTool) {
  const form = (question) => ({ questions: [{ id: 'q', question, options: [{ label: 'Red' }, { label: 'Blue' }] }] });
  return {
    prompt: (session) => send(session, e.prompt()),
    dialog: (session, command) => send(session, call('PermissionRequest', 'Bash', { command })),
    /** The command has run: after its dialog, or with none. */
    ran: (session, command) => send(session, call('PostToolUse', 'Bash', { command })),
    form: (session, question) => send(session, call('PreToolUse', formTool, form(question))),
    formAnswered: (session, question) => send(session, call('PostToolUse', formTool, form(question))),
    stop: (session, message) => send(session, e.stop(message)),
    end: (session) => send(session, { hook_event_name: 'SessionEnd', reason: 'other' }),
  };
}

export default { ...protocolStory('AskUserQuestion'), env: ({ pid }) => ({ CLAUDE_PID: String(pid) }) };
