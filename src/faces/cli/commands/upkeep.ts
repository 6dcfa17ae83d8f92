// The commands that scripts and the program itself run: `defaults`, `events` and `job`.
import { followEvents, pastEvents } from '../../../app/events/events';
import { takeDefaults } from '../../../app/needs/defaults';
import { type Define, example, jsonLine, takenLines, tellGaps } from '../cli';

export const defineDefaults: Define = (command, cli) => {
  example(command, 'needs defaults --json').action(() => {
    const defaults = takeDefaults(cli.context({ quiet: true }));
    cli.report(defaults, takenLines(defaults.taken));
    if (defaults.taken.length > 0)
      cli.say(...defaults.unreachable.map((dir) => `The peer ${dir} could not be asked first.`));
    for (const { id, reason, isHeldUp } of defaults.left)
      if (isHeldUp) cli.say(`${id} takes no default for now: ${reason}.`);
    tellGaps(cli, defaults);
  });
};

export const defineEvents: Define = (command, cli) => {
  example(command, 'needs events --follow')
    .option('--follow', 'go on printing new events, one JSON line each')
    .action(async ({ follow }: { follow?: boolean }) => {
      if (follow) await followEvents(cli.context(), (events) => cli.print(events.map(jsonLine)));
      const log = pastEvents(cli.context());
      cli.report(log, () => log.events.map(jsonLine));
      tellGaps(cli, log);
    });
};

export const defineJob: Define = (command, cli) => {
  const { runJob } = require('../../../app/upkeep/run-job') as typeof import('../../../app/upkeep/run-job');
  command.action(() => runJob(cli.context({ quiet: true }), JSON.parse(cli.inputs().text('-'))));
};
