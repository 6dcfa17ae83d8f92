import type { Command } from 'commander';
import { isTerminal, STDIN } from '../../../app/io/streams';
import { jumpTo } from '../../../app/status/jump';
import { visible } from '../../terminal/text';
import type { Cli } from '../cli';
import { example } from '../define';

export function define(command: Command, cli: Cli): void {
  example(command, 'needs jump 3fa2')
    .argument('<id>', "a need's or a session's id, or any unique prefix or suffix of it")
    .action((id: string) => {
      const result = jumpTo(cli.context(), id, isTerminal(STDIN));
      cli.report(result, () => [visible(result.message)]);
    });
}
