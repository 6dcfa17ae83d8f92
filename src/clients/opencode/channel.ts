import { writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { DialogEnded } from '../client';
import { CHANNEL } from './names';

// OpenCode's server usually listens on no port, so only the plugin can call it.

/** A POST to OpenCode's server. */
export interface Call {
  url: string;
  body?: object;
}

const ANSWER_WITHIN_MS = 10_000;

/** The plugin holds back later events until it hears this, so that none overtakes the dialog. */
export function sayRecorded(): void {
  writeSync(CHANNEL, '{}\n');
}

/** Has the plugin make the call, and throws unless OpenCode took it. */
export async function callOpencode(call: Call): Promise<void> {
  const socket = new Socket({ fd: CHANNEL });
  socket.setTimeout(ANSWER_WITHIN_MS, () => socket.destroy(new Error('OpenCode did not say that it took the answer')));
  socket.write(`${JSON.stringify(call)}\n`);
  const status = (await text(socket)).trim();
  if (status === '404') throw new DialogEnded();
  if (status !== '200') throw new Error(`OpenCode did not take the answer (${status || 'it has gone'})`);
}
