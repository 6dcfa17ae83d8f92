import type { Command } from 'commander';
import { SKILL } from '../../../app/setup/skill';
import type { Cli } from '../cli';
import { example } from '../define';

export function define(command: Command, cli: Cli): void {
  example(command, 'needs skill > SKILL.md').action(() => cli.report({ skill: SKILL }, () => [SKILL.trimEnd()]));
}
