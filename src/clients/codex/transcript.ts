import { orNothing } from '../../domain/errors';
import { mappingIn, textIn } from '../../domain/shape/values';
import type { Payload } from '../client';
import { endOfFile } from '../common/end-of-file';

const MIB = 1024 * 1024;

/** The last entry of the hook's turn with this `type` anywhere in it. The transcript's format is undocumented. */
export function lastOfTurn(event: Payload, type: string, mostBytes = 16 * MIB): Payload | undefined {
  return orNothing(() => {
    const bytes = endOfFile(textIn(event.transcript_path), mostBytes);
    // Inside an agent's or a tool's text the quotes would be escaped, so such text cannot pass for an entry.
    const at = bytes?.lastIndexOf(`"type":"${type}"`) ?? -1;
    if (!bytes || at < 0) return undefined;
    const end = bytes.indexOf('\n', at);
    const line = bytes.toString('utf8', bytes.lastIndexOf('\n', at) + 1, end < 0 ? bytes.length : end);
    const entry = mappingIn(JSON.parse(line).payload);
    return entry.turn_id === event.turn_id ? entry : undefined;
  });
}

/** The plan with which a turn ended, if it did. The Stop event has only the text around it. */
export function planOf(payload: Payload): string | undefined {
  const item = mappingIn(lastOfTurn(payload, 'Plan', 2 * MIB)?.item);
  return item.type === 'Plan' ? textIn(item.text) : undefined;
}
