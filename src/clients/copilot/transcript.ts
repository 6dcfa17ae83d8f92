import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Session } from '../../../schemas/session';
import { orNothing } from '../../domain/errors';
import { by } from '../../domain/order';
import { dialogsOf, type TurnEnd } from '../../domain/sessions/transitions';
import { mappingIn, textIn } from '../../domain/shape/values';
import { MINUTE, millis, SECOND } from '../../domain/time';
import { endOfFile } from '../../system/files/end-of-file';
import type { Environment } from '../../system/programs/run';
import { tmux } from '../../system/programs/tmux';
import type { LiveStatus, Payload } from '../client';
import { lastEntries, lastSaid, onceWritten } from '../common/transcript';
import { FORM_TOOL, PLAN_TOOL, sessionsFolder, transcriptOf } from './names';

// Copilot CLI logs each session as lines of JSON. The log tells what its hooks leave out: what a dialog asks, that it
// was answered, Esc, an error and the last message.

const MOST_BYTES = 4 * 1024 * 1024;
/** The log is written in batches, a moment after the hook has started. */
export const WRITTEN_WITHIN_MS = 3000;
const TYPE = /^\{"type":"([\w.]+)"/;

export interface Entry {
  type: string;
  data: Payload;
  at: number;
  /** Empty for the main agent. */
  subagent: string;
}

interface Transcript {
  /** Oldest first. */
  lines: string[];
  /** Older lines were left out. */
  isCut: boolean;
  changedAt: number;
}

export function readTranscript(path: string, mostBytes = MOST_BYTES): Transcript | undefined {
  return orNothing(() => {
    const { size, mtimeMs } = statSync(path);
    const lines = endOfFile(path, mostBytes)?.toString().split('\n');
    const isCut = size > mostBytes;
    return lines && { lines: lines.slice(isCut ? 1 : 0, -1), isCut, changedAt: mtimeMs };
  });
}

function entryOf(line: string): Entry {
  const { type, data, timestamp, agentId } = mappingIn(orNothing(() => JSON.parse(line)));
  return { type: textIn(type), data: mappingIn(data), at: Date.parse(textIn(timestamp)), subagent: textIn(agentId) };
}

/** Only lines of these types are parsed, as others contain whole prompts and files. */
export function entriesOf(transcript: Transcript | undefined, types: RegExp): Entry[] {
  return (transcript?.lines ?? []).filter((line) => types.test(TYPE.exec(line)?.[1] ?? '')).map(entryOf);
}

/** The log once it has reached this hook's own start, and so has all that came before. */
export function transcriptAt(path: string, { timestamp, hook_event_name }: Payload): Transcript | undefined {
  const isStart = (line: string): boolean => {
    if (!line.startsWith('{"type":"hook.start"') || !line.includes(`"timestamp":${timestamp}`)) return false;
    return entryOf(line).data.hookType === hook_event_name;
  };
  return onceWritten(WRITTEN_WITHIN_MS, () => {
    const transcript = readTranscript(path);
    return transcript?.lines.findLast(isStart) ? transcript : undefined;
  });
}

const TELLING =
  /^(permission\.(requested|completed)|tool\.execution_(start|complete)|user\.message|assistant\.turn_start|abort|session\.(error|resume)|hook\.start)$/;

/** What a session is in the middle of, by its log. */
export interface Activity {
  /** The main agent's turn. Nothing where the log does not tell. */
  turn: 'started' | 'aborted' | 'failed' | undefined;
  error?: string;
  /** When the turn last took a step. */
  steppedAt: number;
  /** The start of each tool call that has not ended, by the call's id. */
  calls: Map<string, Entry>;
  /** Each permission that is being asked for, by the request's id. */
  requests: Map<string, Entry>;
  /** The start of each call that the person has refused. No hook tells of those. */
  refused: Entry[];
}

const TURN_ENDS: Record<string, Activity['turn']> = { abort: 'aborted', 'session.error': 'failed' };

export function activityIn(transcript: Transcript): Activity {
  const activity: Activity = { turn: undefined, steppedAt: 0, calls: new Map(), requests: new Map(), refused: [] };
  const { calls, requests, refused } = activity;
  for (const entry of entriesOf(transcript, TELLING)) {
    const { type, data } = entry;
    const [callId, requestId] = [textIn(data.toolCallId), textIn(data.requestId)];
    const call = calls.get(callId);
    if (type === 'tool.execution_start') calls.set(callId, entry);
    else if (type === 'tool.execution_complete') calls.delete(callId);
    else if (type === 'permission.requested') requests.set(requestId, entry);
    else if (type === 'permission.completed') {
      requests.delete(requestId);
      if (call && !textIn(mappingIn(data.result).kind).startsWith('approved')) refused.push(call);
      // A hook's denial that ends the turn logs no abort.
      if (mappingIn(data.result).interrupt === true) activity.turn = 'aborted';
    } else if (type === 'session.resume') {
      requests.clear();
      calls.clear();
      activity.turn = undefined;
    } else if (!entry.subagent && (type !== 'hook.start' || data.hookType === 'userPromptSubmitted')) {
      activity.turn = TURN_ENDS[type] ?? 'started';
      activity.steppedAt = entry.at;
      activity.error = type === 'session.error' ? textIn(data.message) : undefined;
      if (activity.turn !== 'started') calls.clear();
    }
  }
  return activity;
}

/** Enough to see how a turn stands. More is read while a dialog is open. */
const RECENT_BYTES = 256 * 1024;

/** Whether the lines that were read go back to before each open dialog. If not, they cannot show that it has ended. */
function reachesDialogs({ isCut, lines: [first = ''] }: Transcript, session: Session): boolean {
  return !isCut || dialogsOf(session).every(({ since }) => entryOf(first).at < millis(since) - MINUTE);
}

const FORM_KEYS = /ctrl\+d\s+decline/;
const WORKING_KEYS = /esc\s+interrupt/;
const MAY_BE_FORM_AFTER = 30 * SECOND;

/** An MCP server's form fires no hook and is not logged. Only the keys that the pane offers tell it from a slow call. */
function serverForm(calls: Activity['calls'], { pane }: Session, env: Environment): string | undefined {
  const call = [...calls.values()].find(({ data }) => data.mcpServerName);
  if (!call) return undefined;
  const screen = pane?.socket ? tmux(pane.socket, ['capture-pane', '-p', '-t', pane.paneId], env).stdout : '';
  const keys = (screen ?? '').trimEnd().split('\n').slice(-3).join(' ');
  if (FORM_KEYS.test(keys)) return 'a form of an MCP server';
  const isUnclear = !WORKING_KEYS.test(keys) && Date.now() - call.at >= MAY_BE_FORM_AFTER;
  return isUnclear ? 'an MCP call is still open, and may be showing a form' : undefined;
}

function waitingFor(
  { requests, calls, turn, steppedAt }: Activity,
  session: Session,
  env: Environment,
): string | undefined {
  if (requests.size > 0) return 'permission prompt';
  if ([...calls.values()].some(({ data }) => [FORM_TOOL, PLAN_TOOL].includes(textIn(data.toolName))))
    return 'input needed';
  // The log leaves out some dialogs that a notification tells of. Those have ended only once the turn has moved on.
  const unlogged = dialogsOf(session).find(({ tool }) => !tool);
  const mayBeOpen = unlogged && turn !== 'aborted' && (calls.size > 0 || steppedAt < millis(unlogged.since));
  return mayBeOpen ? 'input needed' : serverForm(calls, session, env);
}

/** Nothing where the log does not tell, so that what the hooks reported stands. */
export function statusFromLog(session: Session, env: Environment): LiveStatus | undefined {
  const transcript = readTranscript(session.statusFile ?? '', session.dialog ? undefined : RECENT_BYTES);
  if (!transcript || !reachesDialogs(transcript, session)) return undefined;
  const activity = activityIn(transcript);
  const about = {
    sessionId: session.id,
    at: transcript.changedAt,
    waitingFor: waitingFor(activity, session, env) ?? '',
  };
  if (about.waitingFor) return { ...about, status: 'waiting' };
  if (!activity.turn) return undefined;
  if (activity.turn === 'started') return { ...about, status: 'busy' };
  return { ...about, status: 'idle', hasFailed: activity.turn === 'failed', error: activity.error };
}

/** What another tool's hook prints to start or continue a turn is sent as a prompt. */
export function isFromHook(prompt: string, path: string): boolean {
  const entries = entriesOf(readTranscript(path, RECENT_BYTES), /^(hook\.end|user\.message)$/);
  const latest = entries.slice(entries.findLastIndex(({ type }) => type === 'user.message') + 1);
  const outputs = latest.map(({ data }) => mappingIn(data.output));
  return outputs.some(({ reason, additionalContext }) => reason === prompt || additionalContext === prompt);
}

/** Empty for a turn in which the agent said nothing; nothing where the log does not show the turn. */
function lastMessageIn(transcript: Transcript | undefined): string | undefined {
  const last = entriesOf(transcript, /^(user\.message|assistant\.message|session\.task_complete)$/).findLast(
    ({ subagent, data }) => !subagent && textIn(data.summary ?? data.content).trim() !== '',
  );
  return last && (last.type === 'user.message' ? '' : textIn(last.data.summary ?? last.data.content));
}

/** The dialog's own reading of the log has waited for it to be written. */
export function saidBefore(path: string): string | undefined {
  return lastSaid(lastEntries(path), ({ type, data }) => {
    const by = ({ 'user.message': 'person', 'assistant.message': 'agent' } as const)[textIn(type)];
    return by && { by, text: textIn(mappingIn(data).content) };
  });
}

function runningSubagents(transcript: Transcript | undefined): TurnEnd['tasks'] {
  const entries = entriesOf(transcript, /^(subagent\.(started|completed|failed)|session\.resume)$/);
  const ofThisRun = entries.slice(entries.findLastIndex(({ type }) => type === 'session.resume') + 1);
  const running = [...new Map(ofThisRun.map((entry) => [entry.subagent, entry])).values()]
    .filter(({ type }) => type === 'subagent.started')
    .map(({ data }) => ({ description: textIn(data.agentDescription) }));
  // Shells may run in the background too, so finding none proves nothing.
  return running.length > 0 ? running : undefined;
}

/** The `agentStop` event lacks the last message. */
export function turnEndOf(payload: Payload): TurnEnd {
  const transcript = transcriptAt(textIn(payload.transcriptPath), payload);
  const text = lastMessageIn(transcript);
  return { text: text ?? '', isTextMissing: text === undefined, tasks: runningSubagents(transcript), hasCrons: false };
}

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
  return onceWritten(WRITTEN_WITHIN_MS, () => latest.find(namesIt))?.name ?? id;
}
