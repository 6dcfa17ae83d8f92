import { join } from 'node:path';
import { broken, type CheckResult, ok, skipped } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { shellWord } from '../../domain/text/shell-words';
import { expandPath } from '../../system/files/places';
import { readJsonFile } from '../../system/files/read';
import { realPathOf } from '../../system/files/work-files';
import { SettingsFile } from '../../system/settings/settings-file';
import { setupStateFile } from '../../system/settings/user-file';
import type { SetupInspection, SetupPart, SetupPlan, StoreAccess } from '../setup-part';
import { installedHooks } from './setup-hooks';

export interface Sandbox {
  client: string;
  home: string;
  file: string;
  hooksFile: string;
  /** In `file`: the folders that the sandbox may write to. */
  rootsKey: string[];
  /** In `file`: the store that the agent's shell is told to use, where the client has such a setting. */
  dirKey?: string[];
  /** Stands in for the check of `rootsKey`, where a setting makes the client ignore that list. */
  checkAccess?(inspection: SetupInspection, root: string): CheckResult | undefined;
  /** What else in `file` keeps the agent from writing. */
  checkMode?(settings: SettingsFile): CheckResult | undefined;
}

// A path in the settings does not show who put it there, so a receipt in the state folder records the ones that we added.

function receiptFile({ env }: SetupPlan, { client, home }: Sandbox): string {
  return setupStateFile(env, `${client}-${fingerprint(home, 8)}.json`);
}

function readReceipt(path: string): StoreAccess | undefined {
  return readJsonFile<StoreAccess | null>(path) ?? undefined;
}

/** What an earlier set-up added. With no receipt, we assume that it added the store which our installed hooks name. */
function addedEarlier(plan: SetupPlan, sandbox: Sandbox): StoreAccess {
  const before = new SettingsFile(plan.settings(sandbox.hooksFile).file);
  const hook = installedHooks(before).find(({ invocation }) => invocation)?.invocation;
  return readReceipt(receiptFile(plan, sandbox)) ?? (hook ? plan.storeAccess(hook) : {});
}

/** Swaps what we added earlier for `wanted`, and gives what is now there because of us. */
function setAccess(plan: SetupPlan, sandbox: Sandbox, wanted: StoreAccess): StoreAccess {
  const { rootsKey, dirKey } = sandbox;
  const settings = plan.settings(sandbox.file);
  const earlier = addedEarlier(plan, sandbox);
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

function check(inspection: SetupInspection, sandbox: Sandbox): CheckResult {
  const { env, storeRoot: root, mend, settings } = inspection;
  const { home, file, rootsKey, dirKey } = sandbox;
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
}

/** For a client with no setting that gives its shell a variable. */
export function startWithStoreNote(client: string, dir: string): string {
  const start = `NEEDS_DIR=${shellWord(dir)} ${client}`;
  return `Start it as \`${start}\`, or its shell's asks go to another store. No setting can name one.`;
}

/** Lets the agent's sandboxed shell write to the store. */
export function sandboxPart(sandbox: Sandbox): SetupPart {
  const { file, dirKey } = sandbox;
  return {
    name: 'sandbox',
    install(plan) {
      const wanted = plan.storeAccess();
      const added = setAccess(plan, sandbox, wanted);
      plan.receipts.push({ path: receiptFile(plan, sandbox), bytes: Buffer.from(`${JSON.stringify(added)}\n`) });
      if (!dirKey && wanted.dir) plan.notes.push(startWithStoreNote(sandbox.client, wanted.dir));
      const isElsewhere = dirKey && (plan.settings(file).get(dirKey) ?? wanted.root) !== wanted.root;
      if (isElsewhere)
        plan.notes.push(`${dirKey.join('.')} in ${file} sends the agent to another store than ${wanted.root}.`);
    },
    remove(plan) {
      setAccess(plan, sandbox, {});
      const path = receiptFile(plan, sandbox);
      if (readReceipt(path)) plan.receipts.push({ path, bytes: undefined });
    },
    check: (inspection) => check(inspection, sandbox),
  };
}
