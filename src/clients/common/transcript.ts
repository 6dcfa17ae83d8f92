import { existsSync } from 'node:fs';
import { orNothing } from '../../domain/errors';
import { mappingIn, mappingsIn, textIn } from '../../domain/shape/values';
import { endOfFile } from '../../system/files/end-of-file';
import { pause } from '../../system/sleep';
import type { Payload } from '../client';

// What the clients' transcripts have in common: each is lines of JSON, in a format that is undocumented.

const MOST_BYTES = 4 * 1024 * 1024;
const LOOK_EVERY_MS = 20;

/** Looks again until `look` finds something, as a client writes its transcript a moment after it has started a hook. */
export function onceWritten<T>(withinMs: number, look: () => T | undefined): T | undefined {
  for (const end = Date.now() + withinMs; ; pause(LOOK_EVERY_MS)) {
    const found = look();
    if (found !== undefined || Date.now() >= end) return found;
  }
}

/** Newest first. Each is parsed only when it is asked for. */
export function* lastEntries(path: string): Generator<Payload> {
  const text = existsSync(path) ? orNothing(() => endOfFile(path, MOST_BYTES)?.toString()) : '';
  for (const line of (text ?? '').split('\n').reverse()) yield mappingIn(orNothing(() => JSON.parse(line)));
}

/** The text of a message's content, which is one text or a list of parts. */
export function textOfContent(content: unknown): string {
  const parts = mappingsIn(content).filter(
    ({ type, thought }) => !thought && /^(\w+_)?text$/.test(textIn(type ?? 'text')),
  );
  return textIn(content) || parts.map(({ text }) => textIn(text)).join('\n');
}

export type Speech = { by: 'person' | 'agent'; text: string } | undefined;

/** What the agent said last, in one go, since the last prompt. Nothing where the entries, newest first, show neither. */
export function lastSaid(entries: Iterable<Payload>, speechIn: (entry: Payload) => Speech): string | undefined {
  const texts: string[] = [];
  for (const entry of entries) {
    const speech = speechIn(entry);
    if (speech?.by === 'agent' && speech.text.trim() !== '') texts.unshift(speech.text);
    else if (texts.length > 0 || speech?.by === 'person') return texts.join('\n\n');
  }
  return texts.length > 0 ? texts.join('\n\n') : undefined;
}
