import { join } from 'node:path';
import { broken, ok, orNothing, warning } from '../../domain/errors';
import { SIGNED } from '../../store/kinds/all';
import type { Environment } from '../../system/programs/run';
import { missingFile, readUserFile, setupStateFile } from '../../system/settings/user-file';
import { replyFolder } from '../../system/state/reply-queue';
import type { SetupPart, SetupPlan } from '../setup-part';

// The files that are wholly ours in a client's folder: the skill and plugins.

/**
 * Plans to write such a file, or with no `text` to remove it. It returns false, and plans nothing, where the file
 * there is somebody else's. The backup goes to the state folder, as the client would load one that lay beside the file.
 */
export function planOwnFile(
  { env, files, isPreview }: SetupPlan,
  { path, text, backupName }: { path: string; text: string | undefined; backupName: string },
  isOurs: (text: string) => boolean = () => true,
): boolean {
  const file = isPreview ? missingFile(path) : readUserFile(path);
  if (file.text !== '' && !isOurs(file.text)) return false;
  files.push({ file, text, backupAs: setupStateFile(env, backupName) });
  return true;
}

/** This line tells our SKILL.md from one of the same name that somebody else wrote. */
export const SKILL_MARKER = '  source: needs skill';

function isOurSkill(text: string): boolean {
  return text.split(/\r?\n/).includes(SKILL_MARKER);
}

export function skillPart(client: string, path: string): SetupPart {
  const setText = (plan: SetupPlan, text: string | undefined): boolean =>
    planOwnFile(plan, { path, text, backupName: `${client}-skill.md` }, isOurSkill);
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
      if (isOurSkill(text)) return warning(`${path} differs from this version's.`, mend);
      return warning(`${path} is not ours.`, `Move it away. ${mend}`);
    },
  };
}

/** A plugin's module has its settings as JSON on one line, which starts with this text and ends in a semicolon. */
export const SETTINGS_START = 'const SETTINGS = ';

export function settingsIn<Settings>(module: string): Settings | undefined {
  const line = module.split(/\r?\n/).find((each) => each.startsWith(SETTINGS_START));
  return orNothing(() => JSON.parse(line?.slice(SETTINGS_START.length, -1) ?? ''));
}

/** The folders that a plugin watches, as a reply changes one of them. */
export function replyFolders(env: Environment, storeRoot: string | undefined): string[] {
  return [replyFolder(env, 'queued'), ...(storeRoot ? [join(storeRoot, SIGNED.folder)] : [])];
}
