import { isTerminal, STDIN } from '../../../app/io/streams';
import { jumpTo } from '../../../app/status/jump';
import { visible } from '../../terminal/text';
import { type Define, example } from '../define';

export const define: Define = (command, cli) => {
  example(command, 'needs jump 3fa2')
    .argument('<id>', "a need's or a session's id, or any unique prefix or suffix of it")
    .action((id: string) =>
      cli.report(jumpTo(cli.context(), id, isTerminal(STDIN)), ({ message }) => [visible(message)]),
    );
};
