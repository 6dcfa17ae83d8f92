import type { Command } from 'commander';
import { unknownCommand } from './define';

/** What a group of commands does when it is given none of them. Call it once they are defined. */
export function defaultTo(group: Command, action: () => void): void {
  group.allowExcessArguments().helpCommand(true);
  for (const command of group.commands) command.allowExcessArguments(false);
  group.action(() => {
    const [word] = group.args;
    const names = group.commands.map((command) => command.name());
    if (word !== undefined) throw unknownCommand(word, `needs ${group.name()}`, names);
    action();
  });
}
