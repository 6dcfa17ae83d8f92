import { Option } from 'commander';
import type { LinkEvent } from '../../../app/link/events';
import { type LinkMode, linkUntilStopped } from '../../../app/link/until-stopped';
import { orNothing } from '../../../domain/errors';
import { iso } from '../../../domain/time';
import { visible } from '../../terminal/text';
import { type Define, example } from '../define';

function wordsFor(event: LinkEvent): string {
  switch (event.type) {
    case 'live':
      return `${event.peer} is live.`;
    case 'removed':
      return `${event.peer} has left the config.`;
    case 'lost':
      return `${event.peer} is out of reach, and will be tried again: ${event.message} ${event.hint}`;
    case 'waiting':
      return 'Another link is running for this store. This one takes over when it ends.';
    case 'no-peers':
      return 'No peer is configured yet. `needs peer add HOST` adds one, and this link takes it up.';
    case 'problem':
      return `${event.message} The link goes on with the settings that it had.`;
  }
}

export const define: Define = (command, cli) => {
  example(command, 'needs link')
    .addOption(new Option('--tethered', 'stop when stdin ends').hideHelp())
    .addOption(new Option('--only <target>', 'hold one peer for the link that starts this').hideHelp())
    .action((mode: LinkMode) => {
      // No meter of progress: its lines would mix with these.
      const options = { ...cli.contextOptions(), onProgress: undefined };
      return linkUntilStopped(options, mode, (event) => {
        const at = iso(Date.now());
        // A reader that has gone must not stop the link.
        orNothing(() => cli.report({ at, ...event }, () => [visible(`${at} ${wordsFor(event)}`)]));
      });
    });
};
