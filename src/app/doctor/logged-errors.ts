import { broken, type CheckResult, ok, skipped, warning } from '../../domain/check-result';
import { plural } from '../../domain/text/words';
import { DAY, HOUR, millis } from '../../domain/time';
import { errorLogFile, type LoggedError, readLoggedErrors } from '../../system/error-log';
import { loadConfig } from '../context/config';
import { type Finding, type Installation, runCheck } from './finding';

const MENDS: Record<LoggedError['source'], string> = {
  hook: 'That event was not recorded. See that the store can be written, and that the client is set up.',
  provider: '`builtin` gave the verdict instead. Check the url, model and key under turnCheck.',
  tick: 'Run `needs tick` to see it in full.',
  wake: 'The agent gets the ruling at its next prompt. See that the client is on the PATH.',
  notify: 'Check the notification settings in the config.',
};

function providerResults({ contextOptions: { env, cwd } }: Installation): CheckResult[] {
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
  // The origin alone: the rest of a URL may hold a credential.
  return faults.length > 0 ? faults : [ok(`${provider} at ${new URL(url).origin}. No request was sent to try it.`)];
}

/** A failure counts as broken for an hour and is mentioned for a day, since no later success is logged. */
function troubleResults({ contextOptions: { env } }: Installation, now: number): CheckResult[] {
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

export function loggedErrorFindings(installation: Installation, isConfigBroken: boolean): Finding[] {
  return [
    ...runCheck('provider', () =>
      isConfigBroken ? skipped('Not checked until the config is mended.') : providerResults(installation),
    ),
    ...runCheck('failures', () => troubleResults(installation, installation.context?.now() ?? Date.now())),
  ];
}
