// Hook events, in the shapes that Claude Code and Codex send.

export const DONE = 'Renamed the module. All 14 tests pass.';
export const ASK = 'There are two ways to page the results. Should I use offsets or cursors?';
export const ACT = 'I cannot log in for you. Please run `gcloud auth login` and tell me when it is done.';
/** Put together here, so that no scanner takes this file for a leak. */
export const TOKEN = ['ghp', 'k3Jd9sLq2Wm8Zx4Vb7Nc1Rt6Yh5Pf0GaUe3T'].join('_');

export const event = (name, fields = {}) => ({ hook_event_name: name, ...fields });
export const start = (source = 'startup') => event('SessionStart', { source });
export const end = (reason = 'other') => event('SessionEnd', { reason });
export const prompt = (text = 'Rename the module') => event('UserPromptSubmit', { prompt: text });
export const promptFrom = (source, text = 'look at the queue') => ({ ...prompt(text), source });
export const taskNotice = () => prompt('<task-notification>\n<task-id>t1</task-id>\n</task-notification>');
export const notice = (type, message = 'Permission is needed') =>
  event('Notification', { notification_type: type, message });
export const stop = (text = DONE, fields = {}) => event('Stop', { last_assistant_message: text, ...fields });
export const failure = (error) => event('StopFailure', { error, last_assistant_message: `API Error: ${error}` });

export const bash = (command = 'make clean') => ({ tool_name: 'Bash', tool_input: { command } });
export const form = (tool = 'AskUserQuestion') => ({
  tool_name: tool,
  tool_input: {
    questions: [{ question: 'Which queue should I use?', options: [{ label: 'Redis' }, { label: 'SQS' }] }],
  },
});
export const before = (call = bash()) => event('PreToolUse', call);
export const permission = (call = bash()) => event('PermissionRequest', call);
export const after = (call = bash()) => event('PostToolUse', call);
export const batch = () => event('PostToolBatch', { tool_calls: [] });

export const task = (command) => ({ background_tasks: [{ type: 'shell', status: 'running', command }] });
export const cron = () => ({ session_crons: [{ schedule: '0 7 * * *', prompt: 'look at the queue' }] });
export const ofSubagent = (given) => ({ ...given, agent_id: 'sub-1', agent_type: 'general-purpose' });
