import type { Command } from 'commander';
import { checkedWord } from '../../../domain/text/words';
import type { Cli } from '../cli';
import { SCRIPTS } from '../completion/scripts';
import { example } from '../define';

export function define(command: Command, cli: Cli): void {
  example(command, 'eval "$(needs completion bash)"', 'needs completion fish | source')
    .argument('<shell>', 'bash, zsh or fish')
    .action((typed: string) => {
      const shell = checkedWord(typed, ['bash', 'zsh', 'fish'], 'The shell');
      cli.report({ shell, script: SCRIPTS[shell] }, () => [SCRIPTS[shell]]);
    });
}
