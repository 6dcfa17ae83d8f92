import { join } from 'node:path';
import { broken, type CheckResult, ok, skipped } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { shellWord } from '../../domain/text/shell-words';
import { expandPath } from '../../system/files/places';
import { readJsonFile } from '../../system/files/read';
import { realPathOf } from '../../system/files/work-files';
import { SettingsFile } from '../../system/settings/settings-file';
import { setupStateFile } from '../../system/settings/user-file';
import { installedHooks } from './setup-hooks';
import type { SetupInspection, SetupPart, SetupPlan, StoreAccess } from './setup-parts';

interface Sandbox {
  file: string;
  /** In `file`: the folders that the sandbox may write to. */
  rootsKey: string[];
  /** In `file`: the store that the agent's shell is told to use, where the client has such a setting. */
  dirKey?: string[];
  /** Stands in for the check of `rootsKey`, where a setting makes the client ignore that list. */
  checkAccess?(inspection: SetupInspection, root: string): CheckResult | undefined;
  /** What else in `file` keeps the agent from writing. */
  checkMode?(settings: SettingsFile): CheckResult | undefined;
}

/** A path in the settings does not show who put it there, so a receipt in the state folder records what we added. */
export function swapReceipt<Added>(plan: SetupPlan, name: string, swap: (earlier?: Added) => Added | undefined): void {
  const path = setupStateFile(plan.env, `${plan.client}-${name}.json`);
  const earlier = readJsonFile<Added | null>(path) ?? undefined;
  const added = swap(earlier);
  if (added || earlier) plan.receipts.push({ path, bytes: added && Buffer.from(`${JSON.stringify(added)}\n`) });
}

/** With no receipt, we assume that an earlier set-up added the store which our installed hooks name. */
function accessOfHooks(plan: SetupPlan): StoreAccess {
  const before = new SettingsFile(plan.settings(plan.hooksFile).file);
  const hook = installedHooks(before).find(({ invocation }) => invocation)?.invocation;
  return hook ? plan.accessOf(hook) : {};
}

/** Swaps what we added earlier for what is wanted, and gives what is now there because of us. */
function setAccess(plan: SetupPlan, { file, rootsKey, dirKey }: Sandbox, earlier = accessOfHooks(plan)): StoreAccess {
  const [settings, wanted] = [plan.settings(file), plan.access];
  const roots = settings.list(rootsKey);
  const theirs = roots.filter((root) => root !== earlier.root);
  const root = theirs.includes(wanted.root) ? undefined : wanted.root;
  const isInPlace = root === undefined ? theirs.length === roots.length : roots.includes(root);
  if (!isInPlace) settings.set(rootsKey, root === undefined ? theirs : [...theirs, root]);

  if (!dirKey) return { root };
  const dir = settings.get(dirKey);
  if (dir !== undefined && dir !== earlier.dir) return { root };
  if (dir !== wanted.dir) settings.set(dirKey, wanted.dir);
  return { root, dir: wanted.dir };
}

/** For a client with no setting that gives its shell a variable. */
export function noteHowToStart({ client, access: { dir }, notes }: SetupPlan): void {
  const start = dir && `NEEDS_DIR=${shellWord(dir)} ${client}`;
  if (start) notes.push(`Start it as \`${start}\`, or its shell's asks go to another store. No setting can name one.`);
}

/** Lets the agent's sandboxed shell write to the store. */
export function sandboxPart(sandbox: Sandbox): SetupPart {
  const { file, rootsKey, dirKey } = sandbox;
  return {
    name: 'sandbox',
    edit(plan) {
      const { root } = plan.access;
      swapReceipt<StoreAccess>(plan, fingerprint(plan.home, 8), (earlier) => {
        const added = setAccess(plan, sandbox, earlier);
        return plan.isInstall ? added : undefined;
      });
      if (!dirKey) noteHowToStart(plan);
      else if (root && (plan.settings(file).get(dirKey) ?? root) !== root)
        plan.notes.push(`${dirKey.join('.')} in ${file} sends the agent to another store than ${root}.`);
    },
    check(inspection) {
      const { env, home, storeRoot: root, mend, settings } = inspection;
      if (!root) return skipped('Not checked: no store could be opened.');
      const real = (path: string): string => realPathOf(expandPath(path, home, env));
      const isAbove = (folder: unknown): boolean =>
        typeof folder === 'string' && join(real(root), '/').startsWith(join(real(folder), '/'));
      const access = sandbox.checkAccess?.(inspection, root);
      if (access && access.status !== 'ok') return access;
      if (!access && !settings(file).list(rootsKey).some(isAbove)) {
        return broken(`${rootsKey.join('.')} does not list ${root}, so a sandboxed agent cannot ask.`, mend);
      }
      const dir = dirKey && settings(file).get(dirKey);
      if (dirKey && typeof dir === 'string' && real(dir) !== real(root)) {
        const message = `${dirKey.join('.')} in ${file} sends the agent's asks to ${dir}, not ${root}.`;
        return broken(message, 'Take that setting out, or use that store here too.');
      }
      return sandbox.checkMode?.(settings(file)) ?? ok(`It may write to ${root}.`);
    },
  };
}
