import { onParentEnd } from '../../system/tether';
import type { ContextOptions } from '../context/context';
import { openContext } from '../startup/open-context';
import type { Tell } from './events';
import { runLink } from './link';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs the link as this process's whole job. A signal stops it between two merges, and a second one kills it. */
export async function linkUntilStopped(options: ContextOptions, isTethered: boolean, tell: Tell): Promise<void> {
  const controller = new AbortController();
  const stop = (): void => {
    for (const signal of SIGNALS) process.off(signal, stop);
    controller.abort();
  };
  for (const signal of SIGNALS) process.on(signal, stop);
  if (isTethered) onParentEnd(stop);
  await runLink(() => openContext(options), controller.signal, tell);
}
