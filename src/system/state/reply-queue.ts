import { statSync } from 'node:fs';
import type { Reply } from '../../../schemas/reply';
import { isReplyId } from '../../domain/sessions/replies';
import { DAY, WEEK } from '../../domain/time';
import type { Environment } from '../programs/run';
import { StateFolder } from './folder';

// The replies that wait for this machine's sessions. Being in the state folder is what shows their text to be the person's.

/** A client's plugin sets this for the client's hooks, so that they leave replies to it. */
export const PLUGIN_VARIABLE = 'NEEDS_REPLY_PLUGIN';

export function hasReplyPlugin(env: Environment): boolean {
  return env[PLUGIN_VARIABLE] === '1';
}

/**
 * Each stage is a folder. A reply for a session here is `queued`, then `taken` by one carrier, then `delivered`; or it is
 * kept back. `sent` has the replies for other hosts, so that one which is kept back there can be sent again in the
 * person's own words. No text here is masked, so a reply stays only as long as it can be of use.
 */
const KEPT_FOR = { queued: WEEK, taken: DAY, delivered: DAY, 'kept-back': WEEK, sent: WEEK };
type Stage = keyof typeof KEPT_FOR;
const STAGES = Object.keys(KEPT_FOR) as Stage[];

/** Beside each queued reply, a file with this ending tells the reply's file from any copy of it. */
const BIRTH = '.birth';

function folderOf<Entry = Reply>(env: Environment, stage: Stage): StateFolder<Entry> {
  return new StateFolder(env, `replies/${stage === 'kept-back' ? 'held' : stage}`);
}

export function replyFolder(env: Environment, stage: Stage): string {
  return folderOf(env, stage).path;
}

function birthOf(env: Environment, id: string): string | undefined {
  const stats = statSync(folderOf(env, 'queued').fileOf(`${id}.json`), { throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.birthtimeMs}`;
}

export function saveReply(env: Environment, reply: Reply, stage: Stage): void {
  const [folder, name] = [folderOf<unknown>(env, stage), `${reply.id}.json`];
  folder.remove(name + BIRTH);
  folder.write(name, reply);
  if (stage === 'queued') folder.write(name + BIRTH, birthOf(env, reply.id) ?? '');
}

/** Whether the reply's file in the queue came back from a backup, which may be older than its delivery. */
export function isRestored(env: Environment, id: string): boolean {
  const noted = folderOf<string>(env, 'queued').read(`${id}.json${BIRTH}`);
  return noted !== undefined && noted !== (birthOf(env, id) ?? noted);
}

/** Oldest first. */
export function repliesAt(env: Environment, stage: Stage): Reply[] {
  const folder = folderOf(env, stage);
  return folder
    .names()
    .flatMap((name) => (name.endsWith('.json') && folder.read(name)) || [])
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

/** Whether a prompt is a reply that was spoken to this session. */
export function isSpokenReply(env: Environment, sessionId: string, prompt: string): boolean {
  return [...repliesAt(env, 'taken'), ...repliesAt(env, 'delivered')].some(
    (reply) => reply.sessionId === sessionId && reply.text !== '' && prompt.trimEnd().endsWith(reply.text),
  );
}

export function queuedReplies(env: Environment, sessionId?: string): Reply[] {
  return repliesAt(env, 'queued').filter((reply) => sessionId === undefined || reply.sessionId === sessionId);
}

/** The reply, where it is at one of these stages. */
export function provenReply(env: Environment, id: string, stages = STAGES): Reply | undefined {
  if (!isReplyId(id)) return undefined;
  return stages.flatMap((stage) => folderOf(env, stage).read(`${id}.json`) ?? [])[0];
}

export function moveReply(env: Environment, id: string, from: Stage, to: Stage): boolean {
  if (to === 'queued') folderOf(env, to).remove(`${id}.json${BIRTH}`);
  return folderOf(env, from).move(`${id}.json`, folderOf(env, to));
}

export function dropReply(env: Environment, id: string): void {
  for (const stage of STAGES) if (stage !== 'delivered') folderOf(env, stage).remove(`${id}.json`);
}

export function forgetOldReplies(env: Environment, now: number): void {
  for (const stage of STAGES) {
    const folder = folderOf(env, stage);
    const isWaiting = (name: string): boolean => stage === 'queued' && folder.has(name.replace(BIRTH, ''));
    // A move sets the change time, so this counts from when the reply came to its stage.
    folder.expire(({ ctimeMs }, name) => ctimeMs < now - KEPT_FOR[stage] && !isWaiting(name));
  }
}
