import { dismissSession } from '../../../app/status/dismiss';
import { visible } from '../../terminal/text';
import { type Define, example } from '../define';

export const define: Define = (command, cli) => {
  example(command, 'needs dismiss 4d21ce99')
    .argument('<session>', "the session's id, or any unique prefix or suffix of it; HOST:ID where two hosts have it")
    .action((text: string) => {
      const session = dismissSession(cli.context(), text);
      cli.report(session, () => [
        visible(`Session ${session.id} on ${session.host} is dismissed until its next event.`),
      ]);
    });
};
