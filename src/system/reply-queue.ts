import { existsSync, mkdirSync, readdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Reply } from '../../schemas/reply';
import { isReplyId } from '../domain/sessions/reply-id';
import { DAY, WEEK } from '../domain/time';
import { removeIfThere, writeAtomically } from './atomic-write';
import { readJsonFile } from './json-file';
import { ourFolder } from './places';
import type { Environment } from './programs';

// The replies that wait for this machine's sessions. They lie in the state folder, which an agent's sandbox cannot
// write: that is what shows their text to be the person's.

/** A client's plugin sets this for the client's hooks, so that they leave replies to it. */
export const PLUGIN_VARIABLE = 'NEEDS_REPLY_PLUGIN';

export function hasReplyPlugin(env: Environment): boolean {
  return env[PLUGIN_VARIABLE] === '1';
}

/**
 * A reply for a session here goes from `queued` to `taken` by one carrier, and then to `delivered`; or it is `held`.
 * `sent` has those for other hosts, so that one which is held back there can be sent again in the person's own words.
 */
export type Stage = 'queued' | 'taken' | 'delivered' | 'held' | 'sent';
const STAGES: Stage[] = ['queued', 'taken', 'delivered', 'held', 'sent'];

export function replyFolder(env: Environment, stage: Stage): string {
  return join(ourFolder(env, 'STATE'), 'replies', stage);
}

function fileOf(env: Environment, id: string, stage: Stage): string {
  return join(replyFolder(env, stage), `${id}.json`);
}

function filesIn(env: Environment, stage: Stage): string[] {
  const folder = replyFolder(env, stage);
  return (existsSync(folder) ? readdirSync(folder) : []).map((name) => join(folder, name));
}

/** Differs between a file and any copy of it. */
function birthOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.birthtimeMs}`;
}

export function saveReply(env: Environment, reply: Reply, stage: Stage): void {
  for (const each of STAGES) mkdirSync(replyFolder(env, each), { recursive: true, mode: 0o700 });
  const file = fileOf(env, reply.id, stage);
  removeIfThere(`${file}.birth`);
  writeAtomically(file, JSON.stringify(reply), { mode: 0o600 });
  if (stage === 'queued') writeAtomically(`${file}.birth`, JSON.stringify(birthOf(file)), { mode: 0o600 });
}

/** Its file in the queue came back from a backup, which may be older than its delivery. */
export function isRestored(env: Environment, id: string): boolean {
  const file = fileOf(env, id, 'queued');
  const birth = readJsonFile<string>(`${file}.birth`);
  return birth !== undefined && existsSync(file) && birth !== birthOf(file);
}

/** Oldest first. */
export function repliesAt(env: Environment, stage: Stage, sessionId?: string): Reply[] {
  return filesIn(env, stage)
    .flatMap((file) => (file.endsWith('.json') && readJsonFile<Reply>(file)) || [])
    .filter((reply) => sessionId === undefined || reply.sessionId === sessionId)
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

export function queuedReplies(env: Environment, sessionId?: string): Reply[] {
  return repliesAt(env, 'queued', sessionId);
}

/** The reply, where it is at one of these stages. */
export function provenReply(env: Environment, id: string, stages = STAGES): Reply | undefined {
  if (!isReplyId(id)) return undefined;
  return stages.flatMap((stage) => readJsonFile<Reply>(fileOf(env, id, stage)) ?? [])[0];
}

/** The rename lets only one process have it. */
export function moveReply(env: Environment, id: string, from: Stage, to: Stage): boolean {
  try {
    mkdirSync(replyFolder(env, to), { recursive: true, mode: 0o700 });
    renameSync(fileOf(env, id, from), fileOf(env, id, to));
    return true;
  } catch {
    return false;
  }
}

export function putReplyBack(env: Environment, id: string): void {
  removeIfThere(`${fileOf(env, id, 'queued')}.birth`);
  moveReply(env, id, 'taken', 'queued');
}

export function dropReply(env: Environment, id: string): void {
  for (const stage of STAGES) if (stage !== 'delivered') removeIfThere(fileOf(env, id, stage));
}

/** Their text is not masked, so it is kept no longer than it can be of use. */
export function forgetOldReplies(env: Environment, now: number): void {
  const keptFor = { queued: WEEK, taken: DAY, delivered: DAY, held: WEEK, sent: WEEK };
  for (const stage of STAGES) {
    const isWaiting = (file: string): boolean => stage === 'queued' && existsSync(file.replace(/\.birth$/, ''));
    for (const file of filesIn(env, stage)) {
      const changedAt = statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? now;
      if (changedAt < now - keptFor[stage] && !isWaiting(file)) removeIfThere(file);
    }
  }
}
