import { isAbsolute, join } from 'node:path';
import { broken, type CheckResult, ok, warning } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { isMapping, mappingIn, textIn } from '../../domain/shape/values';
import { expandPath } from '../../system/files/places';
import { readJsonFile } from '../../system/files/read';
import { realPathOf } from '../../system/files/work-files';
import type { Environment } from '../../system/programs/run';
import type { Table } from '../../system/settings/edit-toml';
import type { SettingsFile } from '../../system/settings/settings-file';
import { setupStateFile } from '../../system/settings/user-file';
import { sandboxPart } from '../common/setup-sandbox';
import { extended, type SetupPart, type SetupPlan } from '../setup-part';

/** A path, and `write`, `read` or `deny`. */
type Rule = [string, unknown];

/** While a permission profile is chosen, Codex ignores `sandbox_workspace_write`. */
function chosenProfile(settings: SettingsFile): string {
  return textIn(settings.get(['default_permissions']));
}

/** The profile, and those that it extends, the furthest first. */
function lineOf(settings: SettingsFile, profile: string): string[] {
  const names: string[] = [];
  for (let name = profile; name && !names.includes(name); name = textIn(settings.get(['permissions', name, 'extends'])))
    names.unshift(name);
  return names;
}

function rulesOf(filesystem: Table, workspaceRoots: string[]): Rule[] {
  return Object.entries(filesystem).flatMap(([key, access]) => {
    const bases = { ':root': ['/'], ':workspace_roots': workspaceRoots }[key] ?? [key];
    const below = Object.entries(isMapping(access) ? access : { '.': access });
    return bases.flatMap((base) => below.map(([path, each]): Rule => [join(base, path), each]));
  });
}

/** The rule for the nearest folder decides. `real` resolves a path as it is written in the settings. */
function profileMayWrite(settings: SettingsFile, folder: string, real: (path: string) => string): boolean {
  const line = lineOf(settings, chosenProfile(settings));
  const tables = (key: string): Table[] => line.map((name) => mappingIn(settings.get(['permissions', name, key])));
  const roots: Table = Object.assign({}, ...tables('workspace_roots'));
  const workspaceRoots = Object.keys(roots).filter((root) => roots[root] === true);
  const base = { ':danger-full-access': { ':root': 'write' }, ':workspace': { ':workspace_roots': 'write' } };
  const rules = [mappingIn(mappingIn(base)[line[0] ?? '']), ...tables('filesystem')]
    .flatMap((filesystem) => rulesOf(filesystem, workspaceRoots))
    .filter(([path]) => isAbsolute(path) || path.startsWith('~'))
    .map(([path, access]): Rule => [join(real(path), '/'), access])
    .filter(([path]) => join(real(folder), '/').startsWith(path));
  return rules.sort(([a], [b]) => a.length - b.length).at(-1)?.[1] === 'write';
}

function ruleKey(profile: string, root: string): string[] {
  return ['permissions', profile, 'filesystem', root];
}

/** What the person must do where set-up cannot add the rule, or must not replace theirs. */
function mendByHand(settings: SettingsFile, root: string): string | undefined {
  const profile = chosenProfile(settings);
  // Codex's own profiles start with a colon.
  if (profile.startsWith(':')) {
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

/** `writable_roots` is written even where a permission profile is chosen, as `codex --sandbox` ignores the profile. */
export function codexSandboxPart(home: string, file: string, hooksFile: string): SetupPart {
  const writableRoots = sandboxPart({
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
  return extended(writableRoots, {
    install: (plan) => setProfileRule(plan, file, plan.storeAccess().root),
    remove: (plan) => setProfileRule(plan, file, undefined),
  });
}
