import { tick } from '../../../app/upkeep/tick';
import { type Define, EXIT, example, mainOf, takenLines, tellGaps } from '../cli';

export const defineTick: Define = (command, cli) => {
  example(command, 'needs tick --json')
    .option('--sign-off', 'last tick of a short-lived host: mark it as stopped, if it has nothing open')
    .action(async ({ signOff }: { signOff?: boolean }) => {
      const ticked = await tick(cli.context({ quiet: true }), { signOff });
      const failed = ticked.steps.filter(({ ok }) => !ok);
      if (failed.length > 0) process.exitCode = EXIT.fault;
      cli.report(ticked, takenLines(ticked.taken));
      cli.say(...failed.map(({ name, error }) => `The step "${name}" failed: ${error}`));
      tellGaps(cli, { storeMissing: ticked.storeMissing });
    });
};

export const main = mainOf('tick', defineTick);
