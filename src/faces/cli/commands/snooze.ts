import type { SnoozeOptions } from '../../../app/status/put-off';
import { snooze } from '../../../app/status/snooze';
import { visible } from '../../terminal/text';
import { snoozeWords } from '../../words/snooze';
import { type Define, example } from '../define';
import { tellObstacles } from '../tell';

export const define: Define = (command, cli) => {
  example(command, 'needs snooze 3fa2 --until 2h', "needs snooze 3fa2 --until 'tomorrow 09:00'")
    .argument('<id>', 'the id of a need or a waiting session, or any unique prefix or suffix of it')
    .option('--until <time>', "when it returns: a span such as 2h, an ISO time, or one such as 'tomorrow 09:00'")
    .option('--tz <zone>', 'the time zone of a wall-clock time')
    .option('--clear', 'bring it back now')
    .action((id: string, { until, tz, clear }: SnoozeOptions) => {
      const context = cli.context();
      const row = snooze(context, id, { until, tz, clear });
      cli.report(row, () => [`${visible(row.id)}: ${snoozeWords(row, context.now())}`]);
      if ('digest' in row) tellObstacles(cli, row);
    });
};
