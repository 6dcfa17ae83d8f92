import { orNothing } from '../../domain/errors';
import { findProgram } from '../../system/agent-settings/find-program';
import type { ContextOptions } from '../context/context';
import { claudeClient, codexClient } from '../setup/clients';
import { openContext } from '../startup/open-context';
import { clientFindings } from './client';
import { examine, type Finding, ok, type Result, warning } from './finding';
import { loggedErrorFindings } from './logged-errors';
import { storeFindings } from './store';
import { upkeepFindings } from './upkeep';

export interface Diagnosis {
  /** Nothing is broken. There may be warnings. */
  ok: boolean;
  checks: Finding[];
}

function pathResult({ env }: ContextOptions): Result {
  const found = findProgram('needs', env.PATH);
  if (found) return ok(`Agents find \`needs\` at ${found}.`);
  return warning('`needs` is not on the PATH, where the skill expects it.', 'Run `npm install -g .` in the clone.');
}

/** Checks all that `needs setup` installs and all that it rests on. It runs no client and sends no request. */
export function diagnose(contextOptions: ContextOptions): Diagnosis {
  const patient = { contextOptions, context: orNothing(() => openContext(contextOptions)) };
  const basics = storeFindings(patient);
  const isConfigBroken = basics.some(({ name, status }) => name === 'config' && status === 'broken');
  const checks = [
    ...basics,
    ...examine('path', () => pathResult(contextOptions)),
    ...[claudeClient, codexClient].flatMap((client) => clientFindings(patient, client(contextOptions))),
    ...upkeepFindings(patient),
    ...loggedErrorFindings(patient, isConfigBroken),
  ];
  return { ok: checks.every(({ status }) => status !== 'broken'), checks };
}
