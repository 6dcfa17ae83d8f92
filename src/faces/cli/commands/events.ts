import { followEvents, pastEvents } from '../../../app/events/read';
import { jsonLine } from '../cli';
import { type Define, example } from '../define';
import { tellGaps } from '../tell';

export const define: Define = (command, cli) => {
  example(command, 'needs events --follow')
    .option('--follow', 'go on printing new events, one JSON line each')
    .action(async ({ follow }: { follow?: boolean }) => {
      const context = cli.context();
      if (follow) await followEvents(context, (events) => cli.print(events.map(jsonLine)));
      const log = pastEvents(context);
      cli.report(log, () => log.events.map(jsonLine));
      tellGaps(cli, context, { storeMissing: log.storeMissing });
    });
};
