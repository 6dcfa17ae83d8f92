import { agentIn } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { sandbox, until } from '../support/sandbox';

export const request = (tool_name, tool_input, more) => ({
  hook_event_name: 'PermissionRequest',
  tool_name,
  tool_input,
  ...more,
});
export const bash = (command = 'npm publish', more = {}) => request('Bash', { command }, more);
export const ran = (event, more) => ({ ...event, hook_event_name: 'PostToolUse', ...more });
export const dialogsIn = (box) => box.json(['status']).sessions.flatMap(({ dialogs }) => dialogs);

/** A session in a turn. `ask` runs the hook that waits, and gives its dialog's id once that is listed. */
export function session(env = {}, box = sandbox()) {
  const agent = agentIn(box, 's1', { env });
  agent.send(e.prompt());
  const ask = async (event) => {
    const known = dialogsIn(box).map(({ id }) => id);
    const hook = box.start(['hook', 'claude', '--wait'], agent.options(event));
    const dialog = await until(() => dialogsIn(box).find(({ id }) => id && !known.includes(id)));
    const decision = async () => (await hook.done).json.hookSpecificOutput.decision;
    return { ...dialog, hook, decision };
  };
  return { box, agent, ask };
}

export const DEPLOY = {
  type: 'object',
  properties: {
    env: {
      type: 'string',
      title: 'Where',
      description: 'The cluster to deploy to',
      oneOf: [
        { const: 'stg', title: 'Staging' },
        { const: 'prd', title: 'Production' },
      ],
    },
    replicas: { type: 'integer', title: 'Replicas', minimum: 1, maximum: 9, default: 3 },
    notify: { type: 'boolean', default: true },
    zones: { type: 'array', items: { type: 'string', enum: ['a', 'b', 'c'] }, maxItems: 2 },
    contact: { type: 'string', format: 'email' },
  },
  required: ['env', 'replicas'],
};
export const mcpForm = (requested_schema = DEPLOY, more = {}) => ({
  hook_event_name: 'Elicitation',
  mcp_server_name: 'deployer',
  message: 'How shall it go out?',
  mode: 'form',
  requested_schema,
  ...more,
});
/** What our plugin tells the hook, so that it waits on a form. */
export const WITH_PLUGIN = { NEEDS_FORM_KEY: '1' };
export const resultOf = async ({ hook }) => (await hook.done).json.hookSpecificOutput;
