import { orNothing } from '../../domain/errors';
import { findProgram } from '../../system/agent-settings/find-program';
import { openContext, type Surroundings } from '../context';
import { claudeClient, codexClient } from '../setup/clients';
import { clientFindings } from './client';
import { examine, type Finding, ok, type Result, warning } from './finding';
import { storeFindings } from './store';
import { troubleFindings } from './troubles';
import { upkeepFindings } from './upkeep';

export interface Diagnosis {
  /** Nothing is broken. There may be warnings. */
  ok: boolean;
  checks: Finding[];
}

function pathResult({ env }: Surroundings): Result {
  const found = findProgram('needs', env.PATH);
  if (found) return ok(`Agents find \`needs\` at ${found}.`);
  return warning('`needs` is not on the PATH, where the skill expects it.', 'Run `npm install -g .` in the clone.');
}

/** Checks all that `needs setup` installs and all that it rests on. It runs no client and sends no request. */
export function diagnose(surroundings: Surroundings): Diagnosis {
  const patient = { surroundings, context: orNothing(() => openContext(surroundings)) };
  const basics = storeFindings(patient);
  const isConfigBroken = basics.some(({ name, status }) => name === 'config' && status === 'broken');
  const checks = [
    ...basics,
    ...examine('path', () => pathResult(surroundings)),
    ...[claudeClient, codexClient].flatMap((client) => clientFindings(patient, client(surroundings))),
    ...upkeepFindings(patient),
    ...troubleFindings(patient, isConfigBroken),
  ];
  return { ok: checks.every(({ status }) => status !== 'broken'), checks };
}
