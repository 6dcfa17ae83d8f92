import { servePeer } from '../../../app/link/serve-peer';
import { type Define, example } from '../define';
import { EXIT } from '../exit';

export const define: Define = (command, cli) => {
  example(command, 'restrict,command="needs serve-peer" ssh-ed25519 AAAA…   # in ~/.ssh/authorized_keys').action(
    async () => {
      if (!(await servePeer(() => cli.context({ quiet: true }), cli.contextOptions()))) cli.exitCode = EXIT.fault;
    },
  );
};
