import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { orNothing } from '../../domain/errors';
import { by } from '../../domain/order';
import type { Environment } from '../../system/programs';
import { sessionsFolder, transcriptOf } from './home';
import { onceWritten, readTranscript } from './transcript';

const MOST_SEARCHED = 8;

/** A subagent's shell and hooks name ids of its own. Those stand in the log of the session that it works for. */
export function owningSession(id: string, env: Environment): string {
  if (existsSync(join(sessionsFolder(env), id))) return id;
  const sessions = orNothing(() => readdirSync(sessionsFolder(env))) ?? [];
  if (sessions.length === 0) return id;
  const latest = sessions
    .map((name) => ({ name, at: orNothing(() => statSync(transcriptOf(name, env)).mtimeMs) ?? 0 }))
    .sort(by(({ at }) => -at))
    .slice(0, MOST_SEARCHED);
  // Inside an agent's or a tool's text the quotes would be escaped.
  const namesIt = ({ name }: { name: string }): unknown =>
    readTranscript(transcriptOf(name, env))?.lines.some((line) => line.includes(`Id":"${id}"`));
  return onceWritten(() => latest.find(namesIt))?.name ?? id;
}
