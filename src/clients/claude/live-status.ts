import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Session } from '../../../schemas/session';
import { orNothing } from '../../domain/errors';
import { mappingIn, textIn } from '../../domain/shape/values';
import { homeOf } from '../../system/places';
import { type Environment, runProgram } from '../../system/programs';
import type { LiveStatus } from '../client';

type ProcessStatus = LiveStatus & { pid: number };

function liveStatusOf(value: unknown, at: number): ProcessStatus {
  const { pid, sessionId, status, waitingFor } = mappingIn(value);
  const known = status === 'busy' || status === 'waiting' || status === 'idle' ? status : undefined;
  return {
    pid: Number(pid),
    sessionId: textIn(sessionId),
    status: known,
    waitingFor: textIn(waitingFor).slice(0, 100),
    at,
  };
}

export function statusFileOf(pid: number, env: Environment): string {
  return join(env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude'), 'sessions', `${pid}.json`);
}

/** The file is undocumented and outlives a crash, so it speaks only for a process that is known to be alive. */
export function readStatusFile({ statusFile: file = '' }: Session): LiveStatus | undefined {
  return orNothing(() => {
    const stats = statSync(file);
    return stats.isFile() ? liveStatusOf(JSON.parse(readFileSync(file, 'utf8')), stats.mtimeMs) : undefined;
  });
}

function listAgents(env: Environment, at: number): ProcessStatus[] {
  try {
    const listed: unknown = JSON.parse(runProgram('claude', ['agents', '--json'], { env }).stdout);
    return Array.isArray(listed) ? listed.map((each) => liveStatusOf(each, at)) : [];
  } catch {
    return [];
  }
}

const ASK_EVERY_MS = 10_000;
let lastAsked: { at: number; statuses: ProcessStatus[] } | undefined;

/** The documented way. It takes some 200 ms, so its answer is reused for 10 s. */
export function askForStatus({ process }: Session, env: Environment): LiveStatus | undefined {
  const at = Date.now();
  if (!lastAsked || at - lastAsked.at > ASK_EVERY_MS) lastAsked = { at, statuses: listAgents(env, at) };
  return lastAsked.statuses.find(({ pid }) => pid === process?.pid);
}
