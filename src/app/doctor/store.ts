import { accessSync, constants, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { asNeedsError, broken, type CheckResult, errnoOf, messageOf, ok, skipped, warning } from '../../domain/errors';
import { unpairedSentence, unverifiedSentence } from '../../domain/proof';
import { SILENT_AFTER } from '../../domain/sessions/rows';
import { shellWord } from '../../domain/text/shell-words';
import { millis } from '../../domain/time';
import { openFolder } from '../../peers/directory';
import { accessTo, addCommand, remoteAt } from '../../peers/git/keys';
import { carrierOf } from '../../peers/peer';
import { storeExists } from '../../store/store';
import { uniqueWord } from '../../system/files/atomic-write';
import { errorLogFile } from '../../system/state/logs';
import { loadConfig } from '../context/config';
import type { Context } from '../context/context';
import { viewOfPeer } from '../peers/peers';
import { sharedNames } from '../sessions/hosts';
import { openContext } from '../startup/open-context';
import { fleetStatus } from '../status/status';
import { isTrustedBy, pairingCommand } from '../trust/keys';
import { checkStore } from '../upkeep/check';
import { CONFIG_IS_BROKEN, type Finding, type Installation, NO_STORE, runCheck } from './finding';

const MOST_LISTED = 3;

/** Writes a file, since permissions do not show a full disk or a sandbox. */
function folderResult(folder: string): CheckResult {
  const probe = join(folder, `.doctor.${uniqueWord()}.tmp`);
  try {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const isOurs = entry.isDirectory() && /^[a-z]+$/.test(entry.name);
      if (isOurs) accessSync(join(folder, entry.name), constants.R_OK | constants.W_OK | constants.X_OK);
    }
    writeFileSync(probe, '\n', { flag: 'wx' });
    return ok(`${folder} can be read and written.`);
  } catch (error) {
    const mend = errnoOf(error) === 'ENOSPC' ? 'Free some space.' : 'Check its owner, its permissions and its mount.';
    return broken(`${folder} cannot be read and written: ${messageOf(error)}`, mend);
  } finally {
    if (existsSync(probe)) rmSync(probe);
  }
}

function storeResult({ store }: Context): CheckResult {
  if (storeExists(store)) return folderResult(store.root);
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

function peerResult(context: Context, target: string): CheckResult {
  if (carrierOf(target) !== 'directory') return remotePeerResult(context, target);
  return openFolder(context, target) ? folderResult(target) : ok(`${target} is this store.`);
}

function peerFindings(context: Context): Finding[] {
  const { peers } = context.config;
  if (peers.length === 0) return runCheck('peers', () => skipped('None is configured.'));
  return peers.flatMap((target) => runCheck('peers', () => peerResult(context, target)));
}

/** Hooks log their failures in the state folder, so an empty log proves nothing unless that can be written. */
function stateResult({ env }: Installation): CheckResult {
  const folder = dirname(errorLogFile(env));
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    return broken(`${folder} cannot be created: ${messageOf(error)}`, 'Check its permissions, or set XDG_STATE_HOME.');
  }
  return folderResult(folder);
}

export function storeFindings(installation: Installation): Finding[] {
  const { env, cwd, context } = installation;
  const config = runCheck('config', () => {
    const { file, written } = loadConfig(env, cwd);
    if (written !== undefined || existsSync(file)) return ok(`${file} is valid.`);
    if (!env.NEEDS_CONFIG) return ok(`There is no ${file}, so the defaults hold.`);
    return warning(`NEEDS_CONFIG names ${file}, which is not there.`, 'Create it, or correct the variable.');
  });
  const isConfigBroken = config.some(({ status }) => status === 'broken');
  const store = runCheck('store', () =>
    isConfigBroken ? CONFIG_IS_BROKEN : storeResult(context ?? openContext(installation)),
  );
  const records = runCheck('records', () =>
    context && storeExists(context.store) ? recordsResult(context) : NO_STORE,
  );
  const peers = context ? peerFindings(context) : [];
  return [...config, ...store, ...records, ...peers, ...runCheck('state', () => stateResult(installation))];
}

function keyFault({ env }: Context, target: string): CheckResult | undefined {
  const remote = remoteAt(target, env);
  try {
    const { keys, isPlain } = accessTo(remote);
    if (isPlain || keys.length > 0) return undefined;
  } catch (error) {
    const { message, hint } = asNeedsError(error);
    return broken(message, hint);
  }
  const mend = `Run \`${addCommand(remote)}\`, with --key if another machine has made one.`;
  return broken(`This host has no key for ${target}, so it pushes nothing there.`, mend);
}

/** Doctor connects to no peer, so this goes by what the last sync or the link noted. */
function remotePeerResult(context: Context, target: string): CheckResult {
  const { live, failing, lastSuccess, lastFailure } = viewOfPeer(context, target);
  const sync = `Run \`needs sync ${shellWord(target)}\`.`;
  if (live) return ok(`${target} is live.`);
  const fault = carrierOf(target) === 'git' && keyFault(context, target);
  if (fault) return fault;
  if (failing && lastFailure && (!lastSuccess || lastFailure.at >= lastSuccess))
    return broken(`${target} could not be synced at ${lastFailure.at}: ${lastFailure.cause}`, sync);
  if (!lastSuccess) return warning(`${target} has never been synced.`, sync);
  const keepLive = 'Run `needs setup service`, which keeps `needs link` running.';
  if (failing) return broken(`The link has not heard from ${target} since ${lastSuccess}.`, keepLive);
  const isStale = context.now() - millis(lastSuccess) > SILENT_AFTER;
  const why = isStale ? 'so "all clear" is withheld' : 'and no link keeps it live';
  return warning(`${target} was last synced at ${lastSuccess}, ${why}.`, keepLive);
}

/** Whether the person's word counts on each host that asks, and whether any that is stored here is in doubt. */
export function pairingResults(context: Context): CheckResult[] {
  if (!storeExists(context.store)) return [];
  const { unverified, unpaired, needs, sessions } = fleetStatus(context);
  const asking = new Set([
    ...needs.map(({ pane }) => pane.host),
    ...sessions.map(({ host }) => host),
    ...unpaired.map(({ host }) => host),
  ]);
  const others = [...asking].filter((host) => host !== context.store.host).sort();
  return [
    ...others.map((host) =>
      isTrustedBy(context, host)
        ? ok(`${host} trusts this host.`)
        : warning(unpairedSentence(host), `Run this on ${host}: ${pairingCommand(context)}`),
    ),
    ...unverified.map((each) => warning(unverifiedSentence(each), `If it is yours, run \`${each.mend}\`.`)),
  ];
}

export function hostNameResults(context: Context): CheckResult[] {
  return sharedNames(context).map((name) =>
    warning(
      `Two machines have used the name ${name} in the last two days, so each takes the other's asks and sessions for its own.`,
      'Set `host:` in the config of one of them.',
    ),
  );
}
