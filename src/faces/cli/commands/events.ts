import type { Command } from 'commander';
import { followEvents, pastEvents } from '../../../app/events/read';
import { type Cli, jsonLine } from '../cli';
import { example } from '../define';

export function define(command: Command, cli: Cli): void {
  example(command, 'needs events --follow')
    .option('--follow', 'go on printing new events, one JSON line each')
    .action(async ({ follow }: { follow?: boolean }) => {
      const context = cli.context();
      if (follow) await followEvents(context, (events) => cli.print(events.map(jsonLine)));
      const events = pastEvents(context);
      cli.report({ events }, () => events.map(jsonLine));
    });
}
