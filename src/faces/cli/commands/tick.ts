import { tick } from '../../../app/upkeep/tick';
import { EXIT, takenLines, tellGaps } from '../cli';
import { type Define, example } from '../define';
import { mainOf } from '../program';

export const defineTick: Define = (command, cli) => {
  example(command, 'needs tick --json')
    .option('--sign-off', 'last tick of a short-lived host: mark it as stopped, if it has nothing open')
    .action(async ({ signOff }: { signOff?: boolean }) => {
      const context = cli.context({ quiet: true });
      const ticked = await tick(context, { signOff });
      const failed = ticked.steps.filter(({ ok }) => !ok);
      if (failed.length > 0) cli.exitCode = EXIT.fault;
      cli.report(ticked, () => takenLines(ticked.taken));
      cli.say(...failed.map(({ name, error }) => `The step "${name}" failed: ${error}`));
      tellGaps(cli, context, { storeMissing: ticked.storeMissing });
    });
};

export const main = mainOf('tick', defineTick);
