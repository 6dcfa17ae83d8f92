import { accessSync, constants, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { broken, type CheckResult, ok, skipped, warning } from '../../domain/check-result';
import { errnoOf, messageOf } from '../../domain/errors';
import { openFolder } from '../../peers/directory';
import { carrierOf } from '../../peers/target';
import { storeExists } from '../../store/store';
import { uniqueWord } from '../../system/atomic-write';
import { errorLogFile } from '../../system/error-log';
import { loadConfig } from '../context/config';
import type { Context } from '../context/context';
import { openContext } from '../startup/open-context';
import { checkStore } from '../upkeep/check';
import { CONFIG_IS_BROKEN, type Finding, type Installation, NO_STORE, runCheck } from './finding';
import { remotePeerResult } from './peers';

const MOST_LISTED = 3;

/** Writes a file, since permissions do not show a full disk or a sandbox. */
function faultOfWriting(folder: string): CheckResult | undefined {
  const probe = join(folder, `.doctor.${uniqueWord()}.tmp`);
  try {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const isOurs = entry.isDirectory() && /^[a-z]+$/.test(entry.name);
      if (isOurs) accessSync(join(folder, entry.name), constants.R_OK | constants.W_OK | constants.X_OK);
    }
    writeFileSync(probe, '\n', { flag: 'wx' });
    return undefined;
  } catch (error) {
    const mend = errnoOf(error) === 'ENOSPC' ? 'Free some space.' : 'Check its owner, its permissions and its mount.';
    return broken(`${folder} cannot be read and written: ${messageOf(error)}`, mend);
  } finally {
    if (existsSync(probe)) rmSync(probe);
  }
}

function storeResult({ store }: Context): CheckResult {
  if (storeExists(store)) return faultOfWriting(store.root) ?? ok(`${store.root} can be read and written.`);
  return warning(`The store ${store.root} is missing.`, 'If the path is right, the first write creates it.');
}

function recordsResult(context: Context): CheckResult {
  const { checked, defects } = checkStore(context);
  const files = [...new Set(defects.map(({ file }) => file))];
  if (files.length === 0) return ok(`No defects in the ${checked} records checked.`);
  const more = files.length > MOST_LISTED ? ` and ${files.length - MOST_LISTED} more` : '';
  const message = `Unreadable or defective: ${files.slice(0, MOST_LISTED).join(', ')}${more}.`;
  return broken(message, '`needs check` names each defect and its mend.');
}

function peerFindings(context: Context): Finding[] {
  const { peers } = context.config;
  if (peers.length === 0) return runCheck('peers', () => skipped('None is configured.'));
  return peers.flatMap((root) =>
    runCheck('peers', () => {
      if (carrierOf(root) !== 'directory') return remotePeerResult(context, root);
      if (!openFolder(context, root)) return ok(`${root} is this store.`);
      return faultOfWriting(root) ?? ok(`${root} can be read and written.`);
    }),
  );
}

/** Hooks log their failures there, so an empty log proves nothing unless it can be written. */
function stateResult({ contextOptions }: Installation): CheckResult {
  const folder = dirname(errorLogFile(contextOptions.env));
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    return broken(`${folder} cannot be created: ${messageOf(error)}`, 'Check its permissions, or set XDG_STATE_HOME.');
  }
  return faultOfWriting(folder) ?? ok(`${folder} can be read and written.`);
}

export function storeFindings(installation: Installation): Finding[] {
  const { contextOptions, context } = installation;
  const config = runCheck('config', () => {
    const { file, written } = loadConfig(contextOptions.env, contextOptions.cwd);
    if (written !== undefined || existsSync(file)) return ok(`${file} is valid.`);
    if (!contextOptions.env.NEEDS_CONFIG) return ok(`There is no ${file}, so the defaults hold.`);
    return warning(`NEEDS_CONFIG names ${file}, which is not there.`, 'Create it, or correct the variable.');
  });
  const isConfigBroken = config.some(({ status }) => status === 'broken');
  const store = runCheck('store', () =>
    isConfigBroken ? CONFIG_IS_BROKEN : storeResult(context ?? openContext(contextOptions)),
  );
  const records = runCheck('records', () =>
    context && storeExists(context.store) ? recordsResult(context) : NO_STORE,
  );
  const peers = context ? peerFindings(context) : [];
  return [...config, ...store, ...records, ...peers, ...runCheck('state', () => stateResult(installation))];
}
