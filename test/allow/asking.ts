import { bash } from '../dialogs/waiting';
import { agentIn } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { until } from '../support/sandbox';

let count = 0;

/** A new session with one open dialog. Finding that shows the person nothing. */
export async function asking(box, event = bash('npm test')) {
  const agent = agentIn(box, `s${++count}`);
  agent.send(e.prompt(`Mend the part number ${count} of the shop`));
  const hook = box.start(['hook', 'claude', '--wait'], agent.options(event));
  const { id } = await until(() => agent.row()?.dialogs.find(({ answerable }) => answerable));
  return { id, agent, hook, decision: async () => (await hook.done).json.hookSpecificOutput.decision };
}
