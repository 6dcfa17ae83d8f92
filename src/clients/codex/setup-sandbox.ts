import { broken, type CheckResult, ok, warning } from '../../domain/check-result';
import { fingerprint } from '../../domain/hash';
import { readJsonFile } from '../../system/json-file';
import { expandPath } from '../../system/places';
import type { Environment } from '../../system/programs';
import type { SettingsFile } from '../../system/settings/settings-file';
import { setupStateFile } from '../../system/settings/user-file';
import { realPathOf } from '../../system/work-files';
import { sandboxPart } from '../common/setup-sandbox';
import type { SetupPart, SetupPlan } from '../setup-part';
import { chosenProfile, isBuiltIn, profileMayWrite } from './permission-profile';

function ruleKey(profile: string, root: string): string[] {
  return ['permissions', profile, 'filesystem', root];
}

/** What the person must do where set-up cannot add the rule, or must not replace theirs. */
function mendByHand(settings: SettingsFile, root: string): string | undefined {
  const profile = chosenProfile(settings);
  if (isBuiltIn(profile)) {
    const own = `set default_permissions = "mine", add a table [permissions.mine] with extends = "${profile}"`;
    return `That profile cannot be changed: in ${settings.file.path}, ${own}, and run \`needs setup codex\`.`;
  }
  if (settings.get(['permissions', profile]) === undefined) return `Define [permissions.${profile}] first.`;
  const theirs = settings.get(ruleKey(profile, root));
  return theirs === undefined ? undefined : `Set that folder to "write" under [permissions.${profile}.filesystem].`;
}

function checkProfile(settings: SettingsFile, root: string, env: Environment, mend: string): CheckResult | undefined {
  const profile = chosenProfile(settings);
  if (!profile) return undefined;
  if (profileMayWrite(settings, root, (path) => realPathOf(expandPath(path, '/', env)))) return ok('It may write.');
  const cause = `The permission profile ${profile} does not let Codex write to ${root}, so a sandboxed agent cannot ask.`;
  return broken(cause, mendByHand(settings, root) ?? mend);
}

/** Swaps the rule that we added to a profile earlier, which a receipt records, for one that lets it write to `root`. */
function setProfileRule(plan: SetupPlan, file: string, root: string | undefined): void {
  const settings = plan.settings(file);
  const path = setupStateFile(plan.env, `codex-profile-${fingerprint(file, 8)}.json`);
  const earlier = readJsonFile<string[]>(path);
  if (earlier && settings.get(earlier) === 'write') settings.set(earlier, undefined);

  const fault = root && checkProfile(settings, root, plan.env, '');
  const isWanted = root && fault && fault.status !== 'ok';
  const byHand = isWanted && mendByHand(settings, root);
  if (byHand) plan.notes.push(`${fault.message} ${byHand}`);
  const added = isWanted && !byHand ? ruleKey(chosenProfile(settings), root) : undefined;
  if (added) settings.set(added, 'write');
  if (added || earlier) plan.receipts.push({ path, bytes: added && Buffer.from(`${JSON.stringify(added)}\n`) });
}

/** The older setting is written under a permission profile too, as `codex --sandbox` goes back to it. */
export function codexSandboxPart(home: string, file: string, hooksFile: string): SetupPart {
  const older = sandboxPart({
    client: 'codex',
    home,
    file,
    hooksFile,
    rootsKey: ['sandbox_workspace_write', 'writable_roots'],
    dirKey: ['shell_environment_policy', 'set', 'NEEDS_DIR'],
    checkAccess: ({ settings, env, mend }, root) => checkProfile(settings(file), root, env, mend),
    checkMode: (settings) =>
      settings.get(['sandbox_mode']) === 'read-only'
        ? warning('sandbox_mode is read-only, so the agent can ask only by MCP.', 'Set it to "workspace-write".')
        : undefined,
  });
  return {
    ...older,
    install(plan) {
      older.install?.(plan);
      setProfileRule(plan, file, plan.storeAccess().root);
    },
    remove(plan) {
      older.remove?.(plan);
      setProfileRule(plan, file, undefined);
    },
  };
}
