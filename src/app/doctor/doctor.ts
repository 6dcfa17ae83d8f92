import { CLIENTS } from '../../clients/all';
import type { Client } from '../../clients/client';
import type { SetupInspection } from '../../clients/setup-part';
import { broken, type CheckResult, ok, orNothing, skipped, warning } from '../../domain/errors';
import { plural } from '../../domain/text/words';
import { DAY, HOUR, millis } from '../../domain/time';
import { findProgram } from '../../system/programs/run';
import { openSettings } from '../../system/settings/settings-file';
import { errorLogFile, type LoggedError, readLoggedErrors } from '../../system/state/logs';
import { loadConfig } from '../context/config';
import type { ContextOptions } from '../context/context';
import { noticeResults, testNotices } from '../notices/channel';
import { isInstalled } from '../setup/setup';
import { SKILL } from '../setup/skill';
import { openContext } from '../startup/open-context';
import { CONFIG_IS_BROKEN, checkCommand, type Finding, type Installation, runCheck, setupMend } from './finding';
import { hostNameResults, pairingResults, storeFindings } from './store';
import { upkeepFindings } from './upkeep';

function clientFindings(installation: Installation, client: Client): Finding[] {
  const { name, title } = client;
  const { env, cwd } = installation;
  if (!isInstalled(client, installation))
    return [{ name, ...skipped(`${title} is not installed.`, `If you install it, run \`needs setup ${name}\`.`) }];
  const setup = client.setup(env, cwd);
  const unreadable = runCheck(`${name}.settings`, () => {
    openSettings(setup);
    return [];
  });
  if (unreadable.length > 0) return unreadable;
  const inspection: SetupInspection = {
    env,
    skill: SKILL,
    settings: openSettings(setup),
    storeRoot: installation.context?.store.root,
    mend: setupMend(installation, name),
    checkCommand: (what, invocation) => checkCommand(installation, { target: name, what, invocation }),
  };
  return setup.parts.flatMap((part) => runCheck(`${name}.${part.name}`, () => part.check(inspection)));
}

function providerResults({ env, cwd }: Installation): CheckResult[] {
  const { file, config } = loadConfig(env, cwd);
  const { provider, url, model, keyEnv } = config.turnCheck;
  if (provider === 'off') return [skipped('Turn check is off, so a question that ends a turn is not noticed.')];
  if (provider === 'builtin') return [ok('builtin, which sends nothing anywhere.')];
  const unset = (key: string): CheckResult =>
    broken(`The ${provider} provider has no ${key}.`, `Set turnCheck.${key} in ${file}.`);
  const faults = [
    !url && unset('url'),
    url !== '' && !URL.canParse(url) && broken('turnCheck.url is not a URL.', `Correct it in ${file}.`),
    !model && provider === 'chat' && unset('model'),
    keyEnv !== '' &&
      !env[keyEnv] &&
      broken(
        `${keyEnv}, which should hold the key, is not set.`,
        `Export ${keyEnv} in the shell that starts your agents.`,
      ),
  ].filter((fault) => fault !== false);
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

function diagnosisOf(checks: Finding[]): Diagnosis {
  return { ok: checks.every(({ status }) => status !== 'broken'), checks };
}

function pathResult({ env }: ContextOptions): CheckResult {
  const found = findProgram('needs', env.PATH);
  if (found) return ok(`Agents find \`needs\` at ${found}.`);
  return warning('`needs` is not on the PATH, where the skill expects it.', 'Run `npm install -g .` in the clone.');
}

/** Checks all that `needs setup` installs and all that it rests on. It starts no session and sends no request. */
export function diagnose(contextOptions: ContextOptions): Diagnosis {
  const context = orNothing(() => openContext(contextOptions));
  const installation = { ...contextOptions, context };
  const basics = storeFindings(installation);
  const isConfigBroken = basics.some(({ name, status }) => name === 'config' && status === 'broken');
  return diagnosisOf([
    ...basics,
    ...runCheck('path', () => pathResult(contextOptions)),
    ...CLIENTS.flatMap((client) => clientFindings(installation, client)),
    ...runCheck('host', () => (context ? hostNameResults(context) : [])),
    ...runCheck('trust', () => (context ? pairingResults(context) : [])),
    ...upkeepFindings(installation),
    ...runCheck('notices', () => (context ? noticeResults(context) : [])),
    ...runCheck('provider', () => (isConfigBroken ? CONFIG_IS_BROKEN : providerResults(installation))),
    ...runCheck('failures', () => loggedErrorResults(installation)),
  ]);
}

/** Sends a test notice through each notifier, and then checks the rest. */
export async function diagnoseWithTestNotice(contextOptions: ContextOptions): Promise<Diagnosis> {
  const results = await testNotices(orNothing(() => openContext(contextOptions)));
  return diagnosisOf([...diagnose(contextOptions).checks, ...runCheck('notify', () => results)]);
}
