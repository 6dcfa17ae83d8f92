import type { Command } from 'commander';
import { followEvents, pastEvents } from '../../../app/events/read';
import { type Cli, jsonLine } from '../cli';
import { example } from '../define';
import { tellGaps } from '../tell';

export function define(command: Command, cli: Cli): void {
  example(command, 'needs events --follow')
    .option('--follow', 'go on printing new events, one JSON line each')
    .action(async ({ follow }: { follow?: boolean }) => {
      const context = cli.context();
      if (follow) await followEvents(context, (events) => cli.print(events.map(jsonLine)));
      const log = pastEvents(context);
      cli.report(log, () => log.events.map(jsonLine));
      tellGaps(cli, context.store.root, { ...log, unreadable: [] });
    });
}
