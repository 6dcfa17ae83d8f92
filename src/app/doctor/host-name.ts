import { type CheckResult, warning } from '../../domain/check-result';
import { sharedNames } from '../sessions/machines';
import type { Installation } from './finding';

export function hostNameResults({ context }: Installation): CheckResult[] {
  return (context ? sharedNames(context) : []).map((name) =>
    warning(
      `Two machines have used the name ${name} in the last two days, so each takes the other's asks and sessions for its own.`,
      'Set `host:` in the config of one of them.',
    ),
  );
}
