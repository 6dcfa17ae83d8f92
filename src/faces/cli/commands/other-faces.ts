// The flags and help of the commands that start another face. Each face has its own bundle, whose entry gives the action.
import { SERVE_PORT } from '../../../../schemas/config';
import { hookNames } from '../../../clients/all';
import { type Define, example, wholeNumber } from '../cli';

export const defineHook: Define = (command) => {
  example(command, `echo '{"session_id":"s1","hook_event_name":"SessionStart"}' | needs hook claude`)
    .argument('<hook>', `${hookNames().join(', ')}; \`needs setup\` installs them`)
    .option('--event <name>', "the event's name, for a client that leaves it out of the JSON")
    .option('--wait', 'with a dialog: stay until it is answered, from the inbox or in its pane')
    .option('--wake-status <status>', 'with wake: exit with this status for a wake, in place of 2')
    .option('--check', 'alone: load the code of the hooks, and print "ok"')
    .option('--wrap <command>', 'with statusline: your own status line, whose output is passed on')
    .option('--hints', 'with statusline: also show the key hints that a status line hides');
};

export const defineMcp: Define = (command) => {
  example(command, 'claude mcp add --scope user needs -- needs mcp').action(() => command.help());
};

export const defineServe: Define = (command) => {
  example(command, 'needs serve', 'needs serve --port 0 --json')
    .option('--port <port>', 'the port; 0 picks a free one', wholeNumber('--port'), SERVE_PORT)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--quiet', 'print no link, for a service whose output is logged')
    .option('--rotate', 'replace both tokens first, which ends every link given out before')
    .action(() => command.help());
};
