import { takeDefaults } from '../../../app/needs/defaults';
import { visible } from '../../terminal/text';
import { type Define, example } from '../define';
import { takenLines, tellGaps } from '../tell';

export const define: Define = (command, cli) => {
  example(command, 'needs defaults --json').action(() => {
    const context = cli.context({ quiet: true });
    const defaults = takeDefaults(context);
    cli.report(defaults, () => takenLines(defaults.taken));
    if (defaults.taken.length > 0)
      cli.say(...defaults.unreachable.map((dir) => `The peer ${dir} could not be asked first.`));
    for (const { id, reason, isHeldUp } of defaults.left)
      if (isHeldUp) cli.say(visible(`${id} takes no default for now: ${reason}.`));
    tellGaps(cli, context, defaults);
  });
};
