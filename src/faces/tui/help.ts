import type { Display } from '../terminal/colours';
import { padEnd, wrap } from '../terminal/text';

const KEY_WIDTH = 19;

const HELP: Record<string, [keys: string, does: string][]> = {
  'On an ask': [
    ['[y] [n] [1] …', 'Rule: each option shows its key. ! marks high impact'],
    ['R, v', 'Take the recommendation; mark rows for R to rule at once'],
    ['p', 'Take part of its diff, hunk by hunk'],
    ['m', 'Write a note to rule with; sent alone, it is the answer'],
    ['c', 'Ask back: it stays open, and the agent replies'],
    ['h, z', 'Hold it (no default) or release it; snooze or wake it'],
    ['u', 'Undo your last ruling, then the one before it'],
    ['o, O', "Go to the agent's pane; open its pictures and links"],
    ['Enter', 'Fill the screen with it, and back'],
  ],
  'On a dialog': [
    ['y n, a', 'Allow or deny it, with your note (m); allow it always'],
    ['y n, 1 2 …', 'Approve a plan or send it back; approve it in a mode'],
    ['1 2 …, t, ← →, y', "Pick a form's option; type; change question; send"],
    ['v', 'Reveal what is masked, or mask it again'],
  ],
  'On a session': [
    ['r, z', 'Reply, as a new turn once it is idle; snooze or wake it'],
    ['Enter or o, x', 'Go to its pane; dismiss its mark until its next event'],
  ],
  'On a reply': [['s, x', 'Send one that is held back anyway; take it back or clear it']],
  'On the board': [['a, Enter, d d', 'Add a line; edit it; drop it']],
  Anywhere: [
    ['j k ↓ ↑, g G', 'Next and previous row; first and last'],
    ['Tab Shift-Tab', 'Next and previous panel'],
    ['Space Backspace', 'Scroll the detail by a page; also PgDn PgUp'],
    ['J K, Ctrl-D Ctrl-U', 'Scroll it by a line; by half a page'],
    ['/, Esc, H', 'Search; end the search; the history, and back'],
    ['P', 'Group by project; again, one project; again, all'],
    ['@', "Away or back. Away, subagents' dialogs wait here"],
    ['q, Ctrl-Z', 'Quit; suspend'],
  ],
};

export function helpParts({ colours, width }: Display): string[][] {
  return Object.entries(HELP).map(([heading, keys]) => [
    colours.bold(heading),
    ...keys.flatMap(([key, does]) =>
      wrap(does, width - KEY_WIDTH - 3).map(
        (line, at) => `  ${colours.cyan(padEnd(at > 0 ? '' : key, KEY_WIDTH))} ${line}`,
      ),
    ),
  ]);
}
