import { dismissLostEvents, dismissSession } from '../../../app/status/dismiss';
import { visible } from '../../terminal/text';
import { type Define, example } from '../define';

export const define: Define = (command, cli) => {
  example(command, 'needs dismiss 4d21ce99')
    .argument(
      '<session>',
      "the session's id, or any unique prefix or suffix of it; HOST:ID where two hosts have it; or lost-events, for those that hooks here have lost",
    )
    .action((text: string) => {
      if (text === 'lost-events') {
        dismissLostEvents(cli.context());
        return cli.report({ dismissed: true }, () => ['The lost events are dismissed.']);
      }
      const session = dismissSession(cli.context(), text);
      cli.report(session, () => [
        visible(`Session ${session.id} on ${session.host} is dismissed until its next event.`),
      ]);
    });
};
