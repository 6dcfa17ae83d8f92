import { CLIENTS } from '../../clients/all';
import { NeedsError } from '../../domain/errors';
import { nearest } from '../../domain/text/nearest';
import { launcherPath } from '../../system/launcher/launcher';
import { isPresent } from '../../system/work-files';
import type { ContextOptions } from '../context/context';
import { openContext } from '../startup/open-context';
import { clientTarget } from './client';
import { cronTarget } from './cron';
import { launcherAlone } from './launcher';
import type { Fragment, Outcome, SetupOptions, Target } from './outcome';
import { serviceTarget } from './service';
import { tmuxTarget } from './tmux';

export interface SetupReport extends Outcome {
  target: string;
  /** Nothing was written. */
  dryRun: boolean;
  /** What `print` asked for. */
  fragments: Fragment[];
}

const NO_LAUNCHER = 'These entries name the launcher. If you add them by hand, write it with `needs setup launcher`.';

const TARGETS: Record<string, (contextOptions: ContextOptions, options: SetupOptions) => Target> = {
  ...Object.fromEntries(
    CLIENTS.map((client) => [client.name, (options: ContextOptions) => clientTarget(client, options)]),
  ),
  cron: cronTarget,
  service: serviceTarget,
  tmux: (contextOptions, { key }) => tmuxTarget(contextOptions, key),
  launcher: launcherAlone,
};
export const TARGET_NAMES = Object.keys(TARGETS);

export function keyIsForTmux(): NeedsError {
  return new NeedsError('usage', '--key is for `needs setup tmux` only.', 'Leave the flag out.');
}

/** It edits files and never runs a client. Removal opens no store, so it works where the config or the store does not. */
export function setUp(given: ContextOptions, name: string, options: SetupOptions): SetupReport {
  const contextOptions = { ...given, onlyLooks: true };
  const make = Object.hasOwn(TARGETS, name) ? TARGETS[name] : undefined;
  if (!make) {
    const hint = `Did you mean \`needs setup ${nearest(name, TARGET_NAMES)}\`? It knows ${TARGET_NAMES.join(', ')}.`;
    throw new NeedsError('usage', `"${name}" is not something that can be set up.`, hint);
  }
  if (options.key !== undefined && name !== 'tmux') throw keyIsForTmux();
  const target = make(contextOptions, options);
  const report = { target: name, dryRun: options.print === true, fragments: [], changes: [], notes: [] };
  if (options.remove) return { ...report, ...target.remove(report.dryRun) };
  // Entries for a store that cannot be used would fail where nobody sees it.
  openContext(contextOptions);
  if (!options.print) {
    const installed = target.install();
    // From here on a sandbox can write to the store, so what it writes must not pass for what was there before.
    openContext(given);
    return { ...report, ...installed };
  }
  const lacksLauncher = name !== 'launcher' && !isPresent(launcherPath(contextOptions.env));
  return { ...report, fragments: target.fragments(), notes: lacksLauncher ? [NO_LAUNCHER] : [] };
}
