import { hookNames } from '../../../clients/all';
import { type Define, example } from '../define';

/** Only its help: the launcher hands a hook to a face of its own, which is quicker and never exits 2 by mistake. */
export const define: Define = (command) => {
  example(command, `echo '{"session_id":"s1","hook_event_name":"SessionStart"}' | needs hook claude`)
    .argument('<hook>', `${hookNames().join(', ')}; \`needs setup\` installs them`)
    .option('--event <name>', "the event's name, for a client that leaves it out of the JSON")
    .option('--wait', 'with a dialog: stay until it is answered, from the inbox or in its pane')
    .option('--wrap <command>', 'with statusline: your own status line, whose output is passed on')
    .option('--hints', 'with statusline: also show the key hints that a status line hides');
};
