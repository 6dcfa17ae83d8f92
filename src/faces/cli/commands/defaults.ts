import { takeDefaults } from '../../../app/needs/defaults';
import { type Define, example } from '../define';
import { takenLines, tellGaps } from '../tell';

export const define: Define = (command, cli) => {
  example(command, 'needs defaults --json').action(() => {
    const context = cli.context({ quiet: true });
    const defaults = takeDefaults(context);
    cli.report(defaults, () => takenLines(defaults.taken));
    if (defaults.taken.length > 0)
      cli.say(...defaults.unreachable.map((dir) => `The peer ${dir} could not be asked first.`));
    tellGaps(cli, context, defaults);
  });
};
