import { broken, ok, warning } from '../../domain/check-result';
import { readUserFile, setupStateFile } from '../../system/settings/user-file';
import type { SetupPart, SetupPlan } from '../setup-part';

/** This line tells our SKILL.md from one of the same name that somebody else wrote. */
export const SKILL_MARKER = '  source: needs skill';

function isOurs(text: string): boolean {
  return text.split(/\r?\n/).includes(SKILL_MARKER);
}

export function skillPart(client: string, path: string): SetupPart {
  const setText = ({ env, files, isPreview }: SetupPlan, text: string | undefined): boolean => {
    const file = isPreview ? { path, bytes: undefined, text: '', mode: undefined } : readUserFile(path);
    if (file.text !== '' && !isOurs(file.text)) return false;
    // The client would load a backup that lay beside the skill.
    files.push({ file, text, backupAs: setupStateFile(env, `${client}-skill.md`) });
    return true;
  };
  return {
    name: 'skill',
    install(plan) {
      if (!setText(plan, plan.skill))
        plan.notes.push(`${path} is not ours, and was kept. \`needs skill\` prints ours.`);
    },
    remove: (plan) => void setText(plan, undefined),
    check({ skill, mend }) {
      const { text } = readUserFile(path);
      if (text === skill) return ok(`${path} is up to date.`);
      if (text === '') return broken(`${path} is missing, so the agent does not know how to ask.`, mend);
      if (isOurs(text)) return warning(`${path} differs from this version's.`, mend);
      return warning(`${path} is not ours.`, `Move it away. ${mend}`);
    },
  };
}
