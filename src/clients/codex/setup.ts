import { isAbsolute, join } from 'node:path';
import { broken, type CheckResult, ok, skipped, warning } from '../../domain/errors';
import { canonical, fingerprint, sha256 } from '../../domain/hash';
import { isMapping, mappingIn, textIn } from '../../domain/shape/values';
import { expandPath } from '../../system/files/places';
import { realPathOf } from '../../system/files/work-files';
import type { Environment } from '../../system/programs/run';
import type { Table } from '../../system/settings/edit-toml';
import { SettingsFile } from '../../system/settings/settings-file';
import { hooksOn, hooksPart, type Installed, installedHooks, LAST_MOMENT_TIMEOUT } from '../common/setup-hooks';
import {
  CARRIED,
  type ClientSetup,
  mcpPart,
  type SetupPart,
  type SetupPlan,
  skillPart,
  versionPart,
} from '../common/setup-parts';
import { sandboxPart, swapReceipt } from '../common/setup-sandbox';
import { codexHome, codexHooksFile } from './home';

/** A path, and `write`, `read` or `deny`. */
type Rule = [string, unknown];

/** While a permission profile is chosen, Codex ignores `sandbox_workspace_write`. */
function chosenProfile(settings: SettingsFile): string {
  return textIn(settings.get(['default_permissions']));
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
  // The profile, and those that it extends, the furthest first.
  const line: string[] = [];
  const parentOf = (name: string): string => textIn(settings.get(['permissions', name, 'extends']));
  for (let name = chosenProfile(settings); name && !line.includes(name); name = parentOf(name)) line.unshift(name);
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

/** Swaps the rule that we added to a profile earlier for one that lets it write to the store, and gives its key. */
function setProfileRule(plan: SetupPlan, settings: SettingsFile, earlier: string[] | undefined): string[] | undefined {
  const { root } = plan.access;
  if (earlier && settings.get(earlier) === 'write') settings.set(earlier, undefined);
  const fault = root && checkProfile(settings, root, plan.env, '');
  if (!fault || fault.status === 'ok') return undefined;
  const byHand = mendByHand(settings, root);
  if (byHand) return void plan.notes.push(`${fault.message} ${byHand}`);
  const key = ruleKey(chosenProfile(settings), root);
  settings.set(key, 'write');
  return key;
}

/** `writable_roots` is written even where a permission profile is chosen, as `codex --sandbox` ignores the profile. */
function codexSandboxPart(file: string): SetupPart {
  const writableRoots = sandboxPart({
    file,
    rootsKey: ['sandbox_workspace_write', 'writable_roots'],
    dirKey: ['shell_environment_policy', 'set', 'NEEDS_DIR'],
    checkAccess: ({ settings, env, mend }, root) => checkProfile(settings(file), root, env, mend),
    checkMode: (settings) =>
      settings.get(['sandbox_mode']) === 'read-only'
        ? warning('sandbox_mode is read-only, so the agent can ask only by MCP.', 'Set it to "workspace-write".')
        : undefined,
  });
  return {
    ...writableRoots,
    edit(plan) {
      writableRoots.edit?.(plan);
      const receipt = `profile-${fingerprint(file, 8)}`;
      swapReceipt<string[]>(plan, receipt, (earlier) => setProfileRule(plan, plan.settings(file), earlier));
    },
  };
}

const DEFAULT_TIMEOUT = 600;
const HOW_TO_TRUST = 'Start `codex` and accept the hooks when it asks, or open /hooks there.';

function labelOf(event: string): string {
  return event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
}

/** What Codex stores when the person trusts a handler. We only compare it: trust is theirs to give. */
function hashOf({ event, matcher, handler: { command, timeout = DEFAULT_TIMEOUT, statusMessage } }: Installed): string {
  const hooks = [{ type: 'command', command, timeout, async: false, statusMessage }];
  return `sha256:${sha256(canonical({ event_name: labelOf(event), matcher, hooks }))}`;
}

function checkTrust(hooks: SettingsFile, settings: SettingsFile): CheckResult {
  const ours = installedHooks(hooks).filter(({ invocation }) => invocation);
  if (ours.length === 0) return skipped('There are no hooks of ours to trust.');
  const states = Object.keys(settings.table(['hooks', 'state']));
  const stateOf = ({ event, position }: Installed): Record<string, unknown> => {
    const ending = `:${labelOf(event)}:${position}`;
    const isFor = (key: string): boolean =>
      key.endsWith(ending) && realPathOf(key.slice(0, -ending.length)) === realPathOf(hooks.file.path);
    const key = states.find(isFor);
    return key ? settings.table(['hooks', 'state', key]) : {};
  };
  const eventsOf = (some: Installed[]): string => some.map(({ event }) => event).join(', ');
  const untrusted = eventsOf(ours.filter((hook) => stateOf(hook).trusted_hash !== hashOf(hook)));
  if (untrusted)
    return broken(`These hooks are not trusted as they stand, so Codex does not run them: ${untrusted}.`, HOW_TO_TRUST);
  const disabled = eventsOf(ours.filter((hook) => stateOf(hook).enabled === false));
  if (disabled) return broken(`These hooks are switched off: ${disabled}.`, 'Switch them on under /hooks in Codex.');
  return ok('The hooks are trusted.');
}

function othersPositions(hooks: SettingsFile): string {
  const others = installedHooks(hooks).filter(({ invocation }) => !invocation);
  return others.map(({ position }) => position).join();
}

/** Codex runs a hook only once the person has trusted it, and files that trust under the hook's position. */
function trustPart(configFile: string): SetupPart {
  return {
    name: 'trust',
    edit({ settings, hooksFile, notes, isInstall }) {
      const hooks = settings(hooksFile);
      if (isInstall) notes.push(`Codex runs no hook until you trust it. ${HOW_TO_TRUST}`);
      else if (othersPositions(hooks) !== othersPositions(new SettingsFile(hooks.file)))
        notes.push('Other hooks have moved up in hooks.json, so Codex will ask to trust them again.');
    },
    check: ({ settings, hooksFile }) => checkTrust(settings(hooksFile), settings(configFile)),
  };
}

const HOOKS = [
  ...hooksOn(['SessionStart', 'UserPromptSubmit', 'PermissionRequest', 'PostToolUse', 'Stop', 'PreToolUse'], 'codex'),
  ...hooksOn(['Interrupt', 'SessionEnd'], 'codex', LAST_MOMENT_TIMEOUT),
  ...hooksOn(['SubagentStop'], 'codex'),
];
/** Codex gives an MCP server next to no environment, unless it is named here. */
const SERVER_VARIABLES = ['TMUX', 'TMUX_PANE', 'NEEDS_DIR', ...CARRIED];

function switchedOff(config: SettingsFile): string | undefined {
  const flag = ['hooks', 'codex_hooks'].find((name) => config.get(['features', name]) === false);
  return flag && `features.${flag} is false in ${config.file.path}`;
}

export function codexSetup(env: Environment, cwd: string): ClientSetup {
  const home = codexHome(env, cwd);
  const file = join(home, 'config.toml');
  return {
    home,
    settingsFiles: [codexHooksFile(env, cwd), file],
    parts: [
      hooksPart(HOOKS, { switchedOff: ({ settings }) => switchedOff(settings(file)) }),
      trustPart(file),
      skillPart(join(home, 'skills/needs/SKILL.md')),
      codexSandboxPart(file),
      mcpPart(file, ['mcp_servers', 'needs'], { env_vars: SERVER_VARIABLES }),
      versionPart('@openai/codex', '0.150.0'),
    ],
  };
}
