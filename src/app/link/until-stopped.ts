import { onParentEnd } from '../../system/programs/self';
import type { ContextOptions } from '../context/context';
import type { Tell } from './events';
import { runLink, runOnePeer } from './link';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export interface LinkMode {
  /** Stop with the parent process. */
  tethered?: boolean;
  /** Hold just this peer, for the link that is the parent process. */
  only?: string;
}

/** Runs the link as this process's whole job. A signal stops it between two merges, and a second one kills it. */
export async function linkUntilStopped(
  options: ContextOptions,
  { tethered, only }: LinkMode,
  tell: Tell,
): Promise<void> {
  const controller = new AbortController();
  const stop = (): void => {
    for (const signal of SIGNALS) process.off(signal, stop);
    controller.abort();
  };
  for (const signal of SIGNALS) process.on(signal, stop);
  if (tethered) onParentEnd(stop);
  // The link was killed, so its peer must not be noted as left on purpose.
  if (only) onParentEnd(() => process.exit(1));
  await (only ? runOnePeer(options, only, controller.signal, tell) : runLink(options, controller.signal, tell));
}
