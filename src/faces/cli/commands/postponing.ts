// The commands by which the person puts things off, or says that they are away.
import { awayOf, setAway } from '../../../app/dialogs/waiting-hook';
import { type HoldOptions, holdNeed } from '../../../app/needs/rule';
import { type SnoozeOptions, snooze } from '../../../app/status/put-off';
import { overruledWarning } from '../../../domain/evidence/overruled';
import { describeUnverified } from '../../../domain/proof';
import { checkedWord } from '../../../domain/text/words';
import { awayWords } from '../../../domain/words/dialogs';
import { releaseWords, snoozeWords } from '../../../domain/words/needs';
import { aboutNeed, type Define, example } from '../cli';

export const defineHold: Define = (command, cli) => {
  aboutNeed(command, 'needs hold 3fa2', 'needs hold 3fa2 --release')
    .option('--note <text>', 'why it is held')
    .option('--release', 'end the hold, so that its default can be taken again')
    .action((id: string, { note, release }: HoldOptions) => {
      const { view } = holdNeed(cli.context(), id, { note, release });
      if (release) cli.tell(view, `${view.id}: ${releaseWords(view, Date.now())}`);
      else cli.tell(view, `${view.id} is held: it stays open until you rule, and takes no default.`);
      cli.say(overruledWarning(view));
      cli.sayObstacles(view);
    });
};

export const defineSnooze: Define = (command, cli) => {
  example(command, 'needs snooze 3fa2 --until 2h', "needs snooze 3fa2 --until 'tomorrow 09:00'")
    .argument('<id>', 'the id of a need or a waiting session, or any unique prefix or suffix of it')
    .option('--until <time>', "when it returns: a span such as 2h, an ISO time, or one such as 'tomorrow 09:00'")
    .option('--tz <zone>', 'the time zone of a wall-clock time')
    .option('--clear', 'bring it back now')
    .action((id: string, { until, tz, clear }: SnoozeOptions) => {
      const row = snooze(cli.context(), id, { until, tz, clear });
      cli.tell(row, `${row.id}: ${snoozeWords(row, Date.now())}`);
      if ('digest' in row) cli.sayObstacles(row);
    });
};

export const defineAway: Define = (command, cli) => {
  example(command, 'needs away on')
    .argument('[state]', 'on or off; without it, the present state is shown')
    .action((state: string | undefined) => {
      const context = cli.context();
      const isOn = state === undefined ? undefined : checkedWord(state, ['on', 'off'], 'The state') === 'on';
      const result: ReturnType<typeof awayOf> = isOn === undefined ? awayOf(context) : setAway(context, isOn);
      const { away, unverified } = result;
      cli.tell(result, awayWords(away), ...(unverified ? [describeUnverified(unverified)] : []));
    });
};
