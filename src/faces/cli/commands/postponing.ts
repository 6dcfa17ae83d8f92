// The commands by which the person puts things off, or says that they are away.
import { awayOf, setAway } from '../../../app/dialogs/waiting-hook';
import { type HoldOptions, holdNeed } from '../../../app/needs/rule';
import { type SnoozeOptions, snooze } from '../../../app/status/put-off';
import { overruledWarning } from '../../../domain/evidence/overruled';
import { describeUnverified } from '../../../domain/proof';
import { checkedWord } from '../../../domain/text/words';
import { awayWords } from '../../../domain/words/dialogs';
import { deferralWords, releaseWords } from '../../../domain/words/needs';
import { visible } from '../../terminal/text';
import { tellObstacles } from '../cli';
import { type Define, example, ID_HELP } from '../define';

export const defineHold: Define = (command, cli) => {
  example(command, 'needs hold 3fa2', 'needs hold 3fa2 --release')
    .argument('<id>', ID_HELP)
    .option('--note <text>', 'why it is held')
    .option('--release', 'end the hold, so that its default can be taken again')
    .action((id: string, { note, release }: HoldOptions) => {
      const context = cli.context();
      const { view } = holdNeed(context, id, { note, release });
      cli.report(view, () => [
        release
          ? `${view.id}: ${releaseWords(view, context.now())}`
          : `${view.id} is held: it stays open until you rule, and takes no default.`,
      ]);
      const warning = overruledWarning(view);
      if (warning) cli.say(visible(warning));
      tellObstacles(cli, view);
    });
};

export const defineSnooze: Define = (command, cli) => {
  example(command, 'needs snooze 3fa2 --until 2h', "needs snooze 3fa2 --until 'tomorrow 09:00'")
    .argument('<id>', 'the id of a need or a waiting session, or any unique prefix or suffix of it')
    .option('--until <time>', "when it returns: a span such as 2h, an ISO time, or one such as 'tomorrow 09:00'")
    .option('--tz <zone>', 'the time zone of a wall-clock time')
    .option('--clear', 'bring it back now')
    .action((id: string, { until, tz, clear }: SnoozeOptions) => {
      const context = cli.context();
      const row = snooze(context, id, { until, tz, clear });
      cli.report(row, () => [`${visible(row.id)}: ${deferralWords(row, context.now())}`]);
      if ('digest' in row) tellObstacles(cli, row);
    });
};

export const defineAway: Define = (command, cli) => {
  example(command, 'needs away on')
    .argument('[state]', 'on or off; without it, the present state is shown')
    .action((state: string | undefined) => {
      const context = cli.context();
      const result: ReturnType<typeof awayOf> =
        state === undefined
          ? awayOf(context)
          : setAway(context, checkedWord(state, ['on', 'off'], 'The state') === 'on');
      cli.report(result, ({ away, unverified }) => [
        awayWords(away),
        ...(unverified ? [describeUnverified(unverified)] : []),
      ]);
    });
};
