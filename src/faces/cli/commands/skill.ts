import { SKILL } from '../../../app/setup/skill';
import { type Define, example } from '../define';

export const define: Define = (command, cli) => {
  example(command, 'needs skill > SKILL.md').action(() => cli.report({ skill: SKILL }, () => [SKILL.trimEnd()]));
};
