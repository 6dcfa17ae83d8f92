import type { Fragment, SetupOptions } from '../../../app/setup/outcome';
import { keyIsForTmux, type SetupReport, setUp, TARGET_NAMES } from '../../../app/setup/setup';
import { visible, visibleLines } from '../../terminal/text';
import { type Define, example } from '../define';
import { type Choices, runEverything } from './setup-everything';
import { changeLines } from './setup-lines';

/** A single fragment has no heading, so that it can be piped into its file. */
function fragmentLines(fragments: Fragment[]): string[] {
  return fragments.flatMap(({ file, text }, index) => [
    ...(index > 0 ? [''] : []),
    ...(fragments.length > 1 ? [visible(`# ${file}`)] : []),
    ...visibleLines(text.trimEnd()),
  ]);
}

function draw(report: SetupReport): string[] {
  return [...changeLines(report), ...(report.notes.length > 0 ? ['', ...report.notes.map(visible)] : [])];
}

export const define: Define = (command, cli) => {
  example(command, 'needs setup', 'needs setup claude', 'needs setup cron --print', 'needs setup tmux --remove')
    .argument('[target]', `${TARGET_NAMES.join(', ')}; without one, all that this machine has`)
    .option('--yes', 'with no target: go ahead without asking')
    .option('--print', 'show what would be added, and write nothing')
    .option('--remove', 'take our entries out again')
    .option('--key <key>', 'for tmux: the key, after the prefix, that opens the inbox (default: N, if it is free)')
    .action((target: string | undefined, options: SetupOptions & Choices) => {
      if (target === undefined && options.key !== undefined) throw keyIsForTmux();
      if (target === undefined) return runEverything(cli, options);
      const report = setUp(cli.contextOptions(), target, options);
      if (report.fragments.length === 0) return cli.report(report, draw);
      // Printed entries may be piped into their file, so the notes go to stderr.
      cli.report(report, () => fragmentLines(report.fragments));
      for (const note of report.notes) cli.say(note);
    });
};
