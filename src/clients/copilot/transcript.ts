import { statSync } from 'node:fs';
import { orNothing } from '../../domain/errors';
import { mappingIn, textIn } from '../../domain/shape/values';
import { pause } from '../../system/pause';
import type { Payload } from '../client';
import { endOfFile } from '../common/end-of-file';

// Copilot CLI logs each session as lines of JSON. The log tells what its hooks leave out: what a dialog asks, that it
// was answered, Esc, an error and the last message.

const MOST_BYTES = 4 * 1024 * 1024;
/** The log is written in batches, a moment after the hook has started. */
const WRITTEN_WITHIN_MS = 3000;
const LOOK_EVERY_MS = 40;
const TYPE = /^\{"type":"([\w.]+)"/;

export interface Entry {
  type: string;
  data: Payload;
  at: number;
  /** Empty for the main agent. */
  subagent: string;
}

export interface Transcript {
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

export function entryOf(line: string): Entry {
  const { type, data, timestamp, agentId } = mappingIn(orNothing(() => JSON.parse(line)));
  return { type: textIn(type), data: mappingIn(data), at: Date.parse(textIn(timestamp)), subagent: textIn(agentId) };
}

/** Only lines of these types are parsed, as others hold whole prompts and files. */
export function entriesOf({ lines }: Transcript, types: RegExp): Entry[] {
  return lines.filter((line) => types.test(TYPE.exec(line)?.[1] ?? '')).map(entryOf);
}

/** Looks again until `look` finds something, or the log must have been written. */
export function onceWritten<T>(look: () => T | undefined): T | undefined {
  for (const end = Date.now() + WRITTEN_WITHIN_MS; ; pause(LOOK_EVERY_MS)) {
    const found = look();
    if (found !== undefined || Date.now() >= end) return found;
  }
}

/** The log once it has reached this hook's own start, and so holds all that came before. */
export function transcriptAt(path: string, { timestamp, hook_event_name }: Payload): Transcript | undefined {
  const isStart = (line: string): boolean => {
    if (!line.startsWith('{"type":"hook.start"') || !line.includes(`"timestamp":${timestamp}`)) return false;
    return entryOf(line).data.hookType === hook_event_name;
  };
  return onceWritten(() => {
    const transcript = readTranscript(path);
    return transcript?.lines.findLast(isStart) ? transcript : undefined;
  });
}
