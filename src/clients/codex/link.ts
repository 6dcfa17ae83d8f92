import type { DialogContent } from '../../../schemas/dialog';
import type { Environment } from '../../system/programs';
import type { LinkedDialog, Payload } from '../client';
import { Daemon } from './daemon';
import { daemonSocket } from './home';
import { linkPlan } from './link-plan';
import { linkRequest } from './link-request';
import { REQUEST_KINDS } from './requests';

/** Connects to the daemon, and finds there the dialog that a hook's event announced. */
export async function linkDialog(announced: DialogContent, event: Payload, env: Environment): Promise<LinkedDialog> {
  const daemon = await Daemon.open(daemonSocket(env)).catch(() => {
    throw new Error("Codex's daemon cannot be reached");
  });
  const kind = REQUEST_KINDS.get(announced.tool);
  try {
    return await (kind ? linkRequest(daemon, kind, announced, event, env) : linkPlan(daemon, announced, event));
  } catch (error) {
    daemon.close();
    throw error;
  }
}
