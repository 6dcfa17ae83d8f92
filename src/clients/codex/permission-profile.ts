import { isAbsolute, join } from 'node:path';
import { isMapping, mappingIn, textIn } from '../../domain/shape/values';
import type { SettingsFile } from '../../system/settings/settings-file';

type Table = Record<string, unknown>;
/** A path, and `write`, `read` or `deny`. */
type Rule = [string, unknown];

/** While a permission profile is chosen, Codex ignores `sandbox_workspace_write`. */
export function chosenProfile(settings: SettingsFile): string {
  return textIn(settings.get(['default_permissions']));
}

/** Codex's own profiles start with a colon, and cannot be changed. */
export function isBuiltIn(profile: string): boolean {
  return profile.startsWith(':');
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
export function profileMayWrite(settings: SettingsFile, folder: string, real: (path: string) => string): boolean {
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
