import type { Context } from '../../../app/context/context';
import { openContext } from '../../../app/startup/open-context';
import { completions } from '../completion/candidates';
import type { Define } from '../define';

export const define: Define = (command, cli) => {
  command.argument('[word...]').action((words: string[]) => {
    const open = (dir?: string): Context => openContext({ ...cli.contextOptions({ quiet: true }), dir });
    cli.print(completions(command.parent ?? command, words, open));
  });
};
