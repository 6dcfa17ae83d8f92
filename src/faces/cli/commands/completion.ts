import { checkedWord } from '../../../domain/text/words';
import { SCRIPTS } from '../completion/scripts';
import { type Define, example } from '../define';

export const define: Define = (command, cli) => {
  example(command, 'eval "$(needs completion bash)"', 'needs completion fish | source')
    .argument('<shell>', 'bash, zsh or fish')
    .action((typed: string) => {
      const shell = checkedWord(typed, ['bash', 'zsh', 'fish'], 'The shell');
      cli.report({ shell, script: SCRIPTS[shell] }, () => [SCRIPTS[shell]]);
    });
};
