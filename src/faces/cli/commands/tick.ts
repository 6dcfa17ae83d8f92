import { tick } from '../../../app/upkeep/tick';
import { type Define, example } from '../define';
import { EXIT } from '../exit';
import { takenLines, tellGaps } from '../tell';

export const define: Define = (command, cli) => {
  example(command, 'needs tick --json').action(async () => {
    const context = cli.context({ quiet: true });
    const ticked = await tick(context);
    const failed = ticked.steps.filter(({ ok }) => !ok);
    if (failed.length > 0) cli.exitCode = EXIT.fault;
    cli.report(ticked, () => takenLines(ticked.taken));
    cli.say(...failed.map(({ name, error }) => `The step "${name}" failed: ${error}`));
    tellGaps(cli, context, { storeMissing: ticked.storeMissing });
  });
};
