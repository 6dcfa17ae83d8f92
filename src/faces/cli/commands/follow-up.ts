// The commands that follow a need up: those of its asker, and those by which the person puts it off.
import { awayOf, setAway } from '../../../app/dialogs/waiting-hook';
import { applyNeed, revertNeed } from '../../../app/needs/apply';
import { ackNeed, restampNeed } from '../../../app/needs/asker';
import { commentOnNeed, type HoldOptions, holdNeed, withdrawNeed } from '../../../app/needs/rule';
import { type SnoozeOptions, snooze } from '../../../app/status/put-off';
import { describeAsker } from '../../../domain/caller';
import { isDiffChosen, overruledWarning } from '../../../domain/evidence/overruled';
import { describeUnverified } from '../../../domain/proof';
import { describePart } from '../../../domain/rulings/ruling';
import { checkedWord } from '../../../domain/text/words';
import { awayWords } from '../../../domain/words/dialogs';
import { commentedWords, deferralWords, releaseWords } from '../../../domain/words/needs';
import { aboutNeed, type Define, example, reportOutcome, tellObstacles } from '../cli';

export const defineApply: Define = (command, cli) => {
  aboutNeed(command, 'needs apply 3fa2').action((id: string) => {
    const applied = applyNeed(cli.context(), id);
    const lines = applied.changed.map((path) => `Changed ${path}`);
    cli.report(applied, lines.length > 0 ? lines : [`${applied.id} is applied already. Nothing changed.`]);
    const left = applied.ruling?.left;
    if (left) cli.say(`The ruling leaves ${describePart(left, applied.pane.cwd)}.`);
  });
};

export const defineRevert: Define = (command, cli) => {
  aboutNeed(command, 'needs revert 3fa2').action((id: string) => {
    const reverted = revertNeed(cli.context(), id);
    const lines = reverted.changed.map((path) => `Restored ${path}`);
    const nothing = `The diff of ${reverted.id} is not in the files. Nothing changed.`;
    cli.report(reverted, lines.length > 0 ? lines : [nothing]);
    if (isDiffChosen(reverted)) {
      const what = reverted.ruling?.only ? 'part of the diff' : 'the diff';
      cli.say(`The ruling still chooses ${what}, so \`needs apply ${reverted.id}\` puts it back.`);
    }
  });
};

export const defineAck: Define = (command, cli) => {
  aboutNeed(command, 'needs ack 3fa2').action((id: string) => reportOutcome(cli, ackNeed(cli.context(), id)));
};

export const defineWithdraw: Define = (command, cli) => {
  aboutNeed(command, 'needs withdraw 3fa2')
    .option('--note <text>', "the person's word for the asker")
    .action((id: string, { note }: { note?: string }) => {
      const view = withdrawNeed(cli.context(), id, { note });
      reportOutcome(cli, view);
      tellObstacles(cli, view);
    });
};

export const defineRestamp: Define = (command, cli) => {
  aboutNeed(command, 'needs restamp 3fa2').action((id: string) => {
    const view = restampNeed(cli.context(), id);
    cli.report(view, [`${view.id} now belongs to ${describeAsker(view)} (${view.pane.loc}).`]);
  });
};

export const defineComment: Define = (command, cli) => {
  aboutNeed(command, "needs comment 3fa2 'Why 500 and not 100?'")
    .argument('<text...>', "the person's question, or the asker's reply")
    .action((id: string, words: string[]) => {
      const view = commentOnNeed(cli.context(), id, words.join(' '));
      cli.report(view, [commentedWords(view, cli.context().caller.role)]);
      tellObstacles(cli, view);
    });
};

export const defineHold: Define = (command, cli) => {
  aboutNeed(command, 'needs hold 3fa2', 'needs hold 3fa2 --release')
    .option('--note <text>', 'why it is held')
    .option('--release', 'end the hold, so that its default can be taken again')
    .action((id: string, { note, release }: HoldOptions) => {
      const { view } = holdNeed(cli.context(), id, { note, release });
      if (release) cli.report(view, [`${view.id}: ${releaseWords(view, Date.now())}`]);
      else cli.report(view, [`${view.id} is held: it stays open until you rule, and takes no default.`]);
      cli.say(overruledWarning(view));
      tellObstacles(cli, view);
    });
};

export const defineSnooze: Define = (command, cli) => {
  example(command, 'needs snooze 3fa2 --until 2h', "needs snooze 3fa2 --until 'tomorrow 09:00'")
    .argument('<id>', 'the id of a need, or of a waiting or stalled session; or any unique prefix or suffix')
    .option('--until <time>', "when it returns: a span such as 2h, an ISO time, or one such as 'tomorrow 09:00'")
    .option('--tz <zone>', 'the time zone of a wall-clock time')
    .option('--clear', 'bring it back now')
    .action((id: string, { until, tz, clear }: SnoozeOptions) => {
      const row = snooze(cli.context(), id, { until, tz, clear });
      cli.report(row, [`${row.id}: ${deferralWords(row, Date.now())}`]);
      if ('digest' in row) tellObstacles(cli, row);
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
      cli.report(result, [awayWords(away), ...(unverified ? [describeUnverified(unverified)] : [])]);
    });
};
