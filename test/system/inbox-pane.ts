import { setTimeout as pause } from 'node:timers/promises';
import { tmuxIn } from '../support/tmux';

export const SIZES = [
  [80, 24],
  [200, 50],
];

/** Long enough for the inbox to believe that a row has been seen, and that a key is no double tap. */
export const glance = () => pause(450);
/** Long enough for it to believe that a row which took another's place has been read. */
export const read = () => pause(1300);

/** The inbox, open in a shell that tells how it ended. */
export async function inbox(box, width = 80, height = 24, command = 'needs') {
  const server = tmuxIn(box, { width, height });
  const pane = server.open('desk');
  pane.enter(`${command}; echo "ended $?"`);
  await pane.see('q quit');
  // A key that comes with the first frame counts as typed ahead.
  await glance();
  return { ...pane, tmux: server.tmux };
}
