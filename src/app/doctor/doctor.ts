import { accessSync, constants, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CLIENTS } from '../../clients/all';
import { broken, type CheckResult, errnoOf, messageOf, ok, orNothing, skipped, warning } from '../../domain/errors';
import { unpairedSentence, unverifiedSentence } from '../../domain/proof';
import { SILENT_AFTER } from '../../domain/sessions/rows';
import { shellWord } from '../../domain/text/shell-words';
import { plural } from '../../domain/text/words';
import { DAY, HOUR, millis } from '../../domain/time';
import { syncFolder } from '../../peers/directory';
import { accessTo, addCommand, remoteAt } from '../../peers/git/keys';
import { hungPeer } from '../../peers/hung';
import { carrierOf } from '../../peers/peer';
import { storeExists } from '../../store/store';
import { uniqueWord } from '../../system/files/atomic-write';
import { findProgram } from '../../system/programs/run';
import { errorLogFile, type LoggedError, readLoggedErrors } from '../../system/state/logs';
import { loadConfig } from '../context/config';
import type { Context, ContextOptions } from '../context/context';
import { noticeResults, testNotices } from '../notices/send';
import { viewOfPeer } from '../peers/peers';
import { sharedNames } from '../sessions/hosts';
import { openContext } from '../startup/open-context';
import { fleetStatus } from '../status/status';
import { syncApart } from '../sync/apart';
import { isTrustedBy, pairingCommand } from '../trust/keys';
import { checkStore } from '../upkeep/check';
import { eventResults } from './events';
import {
  clientFindings,
  type Finding,
  type Installation,
  NO_STORE,
  runCheck,
  tmuxResults,
  upkeepFindings,
} from './installed';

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

function storeResult(installation: Installation): CheckResult {
  const { store } = installation.context ?? openContext(installation);
  if (storeExists(store)) return folderResult(store.root);
  return warning(`The store ${store.root} is missing.`, 'If the path is right, the first write creates it.');
}

function recordsResult({ context }: Installation): CheckResult {
  if (!context || !storeExists(context.store)) return NO_STORE;
  const { checked, defects } = checkStore(context);
  const files = [...new Set(defects.map(({ file }) => file))];
  if (files.length === 0) return ok(`No defects in the ${checked} records checked.`);
  const more = files.length > MOST_LISTED ? ` and ${files.length - MOST_LISTED} more` : '';
  const message = `Unreadable or defective: ${files.slice(0, MOST_LISTED).join(', ')}${more}.`;
  return broken(message, '`needs check` names each defect and its mend.');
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

function configResult({ env, cwd }: Installation): CheckResult {
  const { file, written } = loadConfig(env, cwd);
  if (written !== undefined || existsSync(file)) return ok(`${file} is valid.`);
  if (!env.NEEDS_CONFIG) return ok(`There is no ${file}, so the defaults hold.`);
  return warning(`NEEDS_CONFIG names ${file}, which is not there.`, 'Create it, or correct the variable.');
}

/** It throws where the keys cannot be read. */
function keyFault({ env }: Context, target: string): CheckResult | undefined {
  const remote = remoteAt(target, env);
  const { keys, isPlain } = accessTo(remote);
  if (isPlain || keys.length > 0) return undefined;
  const mend = `Run \`${addCommand(remote)}\`, with --key if another machine has made one.`;
  return broken(`This host has no key for ${target}, so it pushes nothing there.`, mend);
}

/** Doctor connects to no remote peer, so it goes by what the last sync or the link noted. */
function peerResult(context: Context, target: string): CheckResult {
  const { live, failing, lastSuccess, lastFailure } = viewOfPeer(context, target);
  const hung = hungPeer(target);
  if (failing && lastFailure?.cause === hung.message) return broken(hung.message, hung.hint);
  if (carrierOf(target) === 'directory') {
    // Its mount may hang, so a child looks first.
    const local = { ...context, beginMerge: () => ({ dryRun: true, onStep: () => {} }) };
    return syncApart(target, local, syncFolder) ? folderResult(target) : ok(`${target} is this store.`);
  }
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
function pairingResults(context: Context): CheckResult[] {
  if (!storeExists(context.store)) return [];
  const { unverified, unpaired, needs, sessions } = fleetStatus(context);
  const asking = [...needs.map(({ pane }) => pane), ...sessions, ...unpaired].map(({ host }) => host);
  const others = [...new Set(asking)].filter((host) => host !== context.store.host).sort();
  return [
    ...others.map((host) =>
      isTrustedBy(context, host)
        ? ok(`${host} trusts this host.`)
        : warning(unpairedSentence(host), `Run this on ${host}: ${pairingCommand(context)}`),
    ),
    ...unverified.map((each) => warning(unverifiedSentence(each), `If it is yours, run \`${each.mend}\`.`)),
  ];
}

function hostNameResults(context: Context): CheckResult[] {
  return sharedNames(context).map((name) =>
    warning(
      `Two machines go by the name ${name}, so each takes the other's asks and sessions for its own.`,
      'Set `host:` in the config of one of them.',
    ),
  );
}

function otherHostResults(context: Context): CheckResult[] {
  const { hosts, blindSpots } = fleetStatus(context);
  const silentHosts = hosts.filter(({ silent, stopped }) => silent && !stopped);
  const otherVersions = blindSpots.filter(({ cause }) => cause === 'host-version');
  return [
    ...silentHosts.map(({ host, publishedAt }) =>
      warning(
        `${host} has published no health${publishedAt ? ` since ${publishedAt}` : ''}, so its sessions are unknown.`,
        `Run \`needs doctor\` there. If it is off on purpose, run \`needs workspace mark ${shellWord(host)} stopped\`.`,
      ),
    ),
    ...otherVersions.map(({ message }) => warning(message, 'Install the same version on both, and run `needs setup`.')),
  ];
}

const CONFIG_IS_BROKEN = skipped('Not checked until the config is mended.');

function providerResults({ env, cwd }: Installation): CheckResult[] {
  const { file, config } = loadConfig(env, cwd);
  const { provider, url, model, keyEnv } = config.turnCheck;
  if (provider === 'off') return [skipped('Turn check is off, so a question that ends a turn is not noticed.')];
  if (provider === 'builtin') return [ok('builtin, which sends nothing anywhere.')];
  const unset = (key: string): CheckResult =>
    broken(`The ${provider} provider has no ${key}.`, `Set turnCheck.${key} in ${file}.`);
  const faults: CheckResult[] = [];
  if (!url) faults.push(unset('url'));
  else if (!URL.canParse(url)) faults.push(broken('turnCheck.url is not a URL.', `Correct it in ${file}.`));
  if (!model && provider === 'chat') faults.push(unset('model'));
  if (keyEnv && !env[keyEnv]) {
    const mend = `Export ${keyEnv} in the shell that starts your agents.`;
    faults.push(broken(`${keyEnv}, which should hold the key, is not set.`, mend));
  }
  // The origin alone: the rest of a URL may contain a credential.
  return faults.length > 0 ? faults : [ok(`${provider} at ${new URL(url).origin}. No request was sent to try it.`)];
}

const MENDS: Record<LoggedError['source'], string> = {
  hook: 'That event was not recorded. See that the store can be written, and that the client is set up.',
  provider: '`builtin` gave the verdict instead. Check the url, model and key under turnCheck.',
  tick: 'Run `needs tick` to see it in full.',
  wake: 'The agent gets the ruling at its next prompt. See that the client is on the PATH.',
  notify: 'Check the notification settings in the config.',
};

/** A failure counts as broken for an hour and is mentioned for a day, since no later success is logged. */
function loggedErrorResults({ context, env }: Installation): CheckResult[] {
  const now = context?.now() ?? Date.now();
  const recent = readLoggedErrors(env).filter(
    (trouble) => typeof trouble?.at === 'string' && millis(trouble.at) > now - DAY,
  );
  if (recent.length === 0) return [ok('None was logged in the last day.')];
  const lastOfEach = new Map(recent.map((trouble) => [trouble.source, trouble]));
  return [...lastOfEach.values()].map(({ source, at, message }) => {
    const count = recent.filter((trouble) => trouble.source === source).length;
    const text = `${plural(count, `${source} failure`)} in the last day, the last at ${at}: ${message}`;
    const mend = `${MENDS[source] ?? ''} Once it is mended, delete ${errorLogFile(env)}.`.trim();
    return millis(at) > now - HOUR ? broken(text, mend) : warning(text, mend);
  });
}

export interface Diagnosis {
  /** Nothing is broken. There may be warnings. */
  ok: boolean;
  checks: Finding[];
}

const isSound = (checks: Finding[]): boolean => checks.every(({ status }) => status !== 'broken');

function pathResult({ env }: ContextOptions): CheckResult {
  const found = findProgram('needs', env.PATH);
  if (found) return ok(`Agents find \`needs\` at ${found}.`);
  return warning('`needs` is not on the PATH, where the skill expects it.', 'Run `npm install -g .` in the clone.');
}

/** Checks all that `needs setup` installs and all that it rests on. It starts no session and sends no request. */
export function diagnose(contextOptions: ContextOptions, notices: CheckResult[] = []): Diagnosis {
  const context = orNothing(() => openContext(contextOptions));
  const installation = { ...contextOptions, context };
  const config = runCheck('config', () => configResult(installation));
  const withConfig = (name: string, check: (installation: Installation) => CheckResult | CheckResult[]): Finding[] =>
    runCheck(name, () => (isSound(config) ? check(installation) : CONFIG_IS_BROKEN));
  const withStore = (name: string, check: (context: Context) => CheckResult | CheckResult[]): Finding[] =>
    context ? runCheck(name, () => check(context)) : [];
  const checks = [
    ...config,
    ...withConfig('store', storeResult),
    ...runCheck('records', () => recordsResult(installation)),
    ...withStore('peers', ({ config }) => (config.peers.length > 0 ? [] : skipped('None is configured.'))),
    ...(context?.config.peers ?? []).flatMap((target) => withStore('peers', (opened) => peerResult(opened, target))),
    ...runCheck('state', () => stateResult(installation)),
    ...runCheck('path', () => pathResult(installation)),
    ...CLIENTS.flatMap((client) => clientFindings(installation, client)),
    ...withStore('events', (opened) => eventResults(opened, contextOptions.cwd)),
    ...withStore('host', hostNameResults),
    ...withStore('trust', pairingResults),
    ...upkeepFindings(installation),
    ...withStore('hosts', otherHostResults),
    ...runCheck('tmux', () => tmuxResults(installation)),
    ...withStore('notices', noticeResults),
    ...withConfig('provider', providerResults),
    ...runCheck('failures', () => loggedErrorResults(installation)),
    ...runCheck('notify', () => notices),
  ];
  return { ok: isSound(checks), checks };
}

/** Sends a test notice through each notifier, and then checks the rest. */
export async function diagnoseWithTestNotice(contextOptions: ContextOptions): Promise<Diagnosis> {
  return diagnose(contextOptions, await testNotices(orNothing(() => openContext(contextOptions))));
}
