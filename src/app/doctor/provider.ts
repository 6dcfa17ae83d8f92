import { broken, type CheckResult, ok, skipped } from '../../domain/check-result';
import { loadConfig } from '../context/config';
import type { Installation } from './finding';

export function providerResults({ contextOptions: { env, cwd } }: Installation): CheckResult[] {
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
