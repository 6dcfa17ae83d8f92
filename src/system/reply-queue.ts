import { existsSync, mkdirSync, readdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Reply } from '../../schemas/reply';
import { isReplyId } from '../domain/sessions/reply-id';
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

export function replyFolder(env: Environment, stage: 'queued' | 'taken'): string {
  return join(ourFolder(env, 'STATE'), 'replies', stage);
}

function fileOf(env: Environment, id: string, stage: 'queued' | 'taken'): string {
  return join(replyFolder(env, stage), `${id}.json`);
}

function filesIn(env: Environment, stage: 'queued' | 'taken'): string[] {
  const folder = replyFolder(env, stage);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.endsWith('.json')).map((name) => join(folder, name));
}

export function enqueueReply(env: Environment, reply: Reply): void {
  for (const stage of ['queued', 'taken'] as const)
    mkdirSync(replyFolder(env, stage), { recursive: true, mode: 0o700 });
  writeAtomically(fileOf(env, reply.id, 'queued'), JSON.stringify(reply), { mode: 0o600 });
}

/** Oldest first. */
export function queuedReplies(env: Environment, sessionId?: string): Reply[] {
  return filesIn(env, 'queued')
    .flatMap((file) => readJsonFile<Reply>(file) ?? [])
    .filter((reply) => sessionId === undefined || reply.sessionId === sessionId)
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

/** A reply that waits, or that was taken lately. */
export function provenReply(env: Environment, id: string): Reply | undefined {
  if (!isReplyId(id)) return undefined;
  return readJsonFile<Reply>(fileOf(env, id, 'queued')) ?? readJsonFile<Reply>(fileOf(env, id, 'taken'));
}

function move(from: string, to: string): boolean {
  try {
    renameSync(from, to);
    return true;
  } catch {
    return false;
  }
}

/** The rename lets only one carrier have it. */
export function takeReply(env: Environment, id: string): boolean {
  return move(fileOf(env, id, 'queued'), fileOf(env, id, 'taken'));
}

export function putReplyBack(env: Environment, id: string): void {
  move(fileOf(env, id, 'taken'), fileOf(env, id, 'queued'));
}

export function dropReply(env: Environment, id: string): void {
  for (const stage of ['queued', 'taken'] as const) removeIfThere(fileOf(env, id, stage));
}

/** Their text is not masked, so it is not kept for long. */
export function forgetRepliesTakenBefore(env: Environment, time: number): void {
  for (const file of filesIn(env, 'taken'))
    if ((statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? time) < time) removeIfThere(file);
}
