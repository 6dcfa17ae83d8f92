import type { Fragment, SetupOptions } from '../../../app/setup/outcome';
import { type SetupReport, setUp, TARGET_NAMES } from '../../../app/setup/setup';
import { visible, visibleLines } from '../../terminal/text';
import { type Define, example } from '../define';

const DONE = { created: 'Created', updated: 'Updated', removed: 'Removed', unchanged: 'Unchanged:' };
const PLANNED = { created: 'Would create', updated: 'Would update', removed: 'Would remove', unchanged: 'Unchanged:' };

/** A single fragment has no heading, so that it can be piped into its file. */
function fragmentLines(fragments: Fragment[]): string[] {
  return fragments.flatMap(({ file, text }, index) => [
    ...(index > 0 ? [''] : []),
    ...(fragments.length > 1 ? [visible(`# ${file}`)] : []),
    ...visibleLines(text.trimEnd()),
  ]);
}

function draw({ changes, notes, dryRun }: SetupReport): string[] {
  const lines = changes.flatMap(({ file, action, backup }) => [
    `${(dryRun ? PLANNED : DONE)[action]} ${file}`,
    ...(backup ? [`  Backup: ${backup}`] : []),
  ]);
  return [...lines, ...(notes.length > 0 ? ['', ...notes] : [])].map(visible);
}

export const define: Define = (command, cli) => {
  example(command, 'needs setup claude', 'needs setup cron --print', 'needs setup tmux --remove')
    .argument('<target>', TARGET_NAMES.join(', '))
    .option('--print', 'show what would be added, and write nothing')
    .option('--remove', 'take our entries out again')
    .option('--key <key>', 'for tmux: the key, after the prefix, that opens the inbox (default: N, if it is free)')
    .action((target: string, options: SetupOptions) => {
      const report = setUp(cli.contextOptions(), target, options);
      if (report.fragments.length === 0) return cli.report(report, draw);
      // Printed entries may be piped into their file, so the notes go to stderr.
      cli.report(report, () => fragmentLines(report.fragments));
      for (const note of report.notes) cli.say(note);
    });
};
