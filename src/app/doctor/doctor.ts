import { CLIENTS } from '../../clients/all';
import { type CheckResult, ok, warning } from '../../domain/check-result';
import { orNothing } from '../../domain/errors';
import { findProgram } from '../../system/find-program';
import type { ContextOptions } from '../context/context';
import { noticeResults, testNotices } from '../notices/check';
import { openContext } from '../startup/open-context';
import { clientFindings } from './client';
import { CONFIG_IS_BROKEN, type Finding, runCheck } from './finding';
import { hostNameResults } from './host-name';
import { loggedErrorResults } from './logged-errors';
import { pairingResults } from './peers';
import { providerResults } from './provider';
import { storeFindings } from './store';
import { upkeepFindings } from './upkeep';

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
  const installation = { contextOptions, context: orNothing(() => openContext(contextOptions)) };
  const basics = storeFindings(installation);
  const isConfigBroken = basics.some(({ name, status }) => name === 'config' && status === 'broken');
  const checks = [
    ...basics,
    ...runCheck('path', () => pathResult(contextOptions)),
    ...CLIENTS.flatMap((client) => clientFindings(installation, client)),
    ...runCheck('host', () => hostNameResults(installation)),
    ...runCheck('trust', () => (installation.context ? pairingResults(installation.context) : [])),
    ...upkeepFindings(installation),
    ...runCheck('notices', () => (installation.context ? noticeResults(installation.context) : [])),
    ...runCheck('provider', () => (isConfigBroken ? CONFIG_IS_BROKEN : providerResults(installation))),
    ...runCheck('failures', () => loggedErrorResults(installation)),
  ];
  return diagnosisOf(checks);
}

/** Sends a test notice through each notifier, and then checks the rest. */
export async function diagnoseWithTestNotice(contextOptions: ContextOptions): Promise<Diagnosis> {
  const results = await testNotices(orNothing(() => openContext(contextOptions)));
  const checks = [...diagnose(contextOptions).checks, ...runCheck('notify', () => results)];
  return diagnosisOf(checks);
}
