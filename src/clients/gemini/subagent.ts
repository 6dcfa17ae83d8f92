import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { orNothing } from '../../domain/errors';
import { textIn } from '../../domain/shape/values';
import type { Payload } from '../client';

/**
 * A subagent's tool events look like its parent's. Its transcript is in a folder beside the parent's, though, so a
 * subagent may be at work if one of those has changed since the parent's last message.
 */
export function mayBeSubagent({ transcript_path, session_id }: Payload): boolean {
  const transcript = textIn(transcript_path);
  const folder = join(dirname(transcript), textIn(session_id));
  if (!transcript || !existsSync(folder)) return false;
  const { endingOf } = require('./transcript') as typeof import('./transcript');
  const spokeAt = endingOf(transcript)?.at || 0;
  return orNothing(() => readdirSync(folder).some((name) => statSync(join(folder, name)).mtimeMs >= spokeAt)) ?? true;
}
