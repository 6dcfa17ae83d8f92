import { broken, type CheckResult, ok, warning } from '../../domain/check-result';
import { plural } from '../../domain/text/words';
import { DAY, HOUR, millis } from '../../domain/time';
import { errorLogFile, type LoggedError, readLoggedErrors } from '../../system/error-log';
import type { Installation } from './finding';

const MENDS: Record<LoggedError['source'], string> = {
  hook: 'That event was not recorded. See that the store can be written, and that the client is set up.',
  provider: '`builtin` gave the verdict instead. Check the url, model and key under turnCheck.',
  tick: 'Run `needs tick` to see it in full.',
  wake: 'The agent gets the ruling at its next prompt. See that the client is on the PATH.',
  notify: 'Check the notification settings in the config.',
};

/** A failure counts as broken for an hour and is mentioned for a day, since no later success is logged. */
export function loggedErrorResults({ context, contextOptions: { env } }: Installation): CheckResult[] {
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
