import { resolve } from 'node:path';
import { LIMITS } from '../../../schemas/limits';
import { errnoOf, messageOf, NeedsError, orNothing } from '../../domain/errors';
import { TOO_LARGE } from '../../domain/evidence/patch';
import { isMapping } from '../../domain/shape/values';
import { redact } from '../../domain/text/secrets';
import { readYaml } from '../../store/codec/read-yaml';
import { decodeText, readAtMost } from '../../system/files/read';

export const OVER_INPUT_LIMIT = 'is over the limit of 4 MiB of input to one command';

const REASONS: Record<string, string> = {
  ENOENT: 'does not exist',
  EISDIR: 'is a directory',
  EACCES: 'may not be read',
};

/** The files that one command is given, which share one size limit. `-` is standard input. */
export class Inputs {
  private bytesLeft: number = LIMITS.inputBytes;
  private hasReadStdin = false;

  constructor(private readonly cwd: string) {}

  text(path: string): string {
    return this.naming(path, () => decodeText(this.bytes(path)));
  }

  /** It stops reading at the limit for diffs. */
  diff(path: string): string {
    return this.naming(path, () => decodeText(this.bytes(path, LIMITS.diffBytes)));
  }

  /** YAML or JSON. */
  data(path: string): unknown {
    const text = this.text(path);
    return this.naming(path, () => readYaml(text));
  }

  private bytes(path: string, mostOfDiff = Number.POSITIVE_INFINITY): Buffer {
    if (path === '-' && this.hasReadStdin) throw new NeedsError('usage', 'can be read only once', 'Put one in a file.');
    this.hasReadStdin ||= path === '-';
    const bytes = readAtMost(path === '-' ? path : resolve(this.cwd, path), Math.min(mostOfDiff, this.bytesLeft));
    if (!bytes && mostOfDiff < this.bytesLeft)
      throw new NeedsError('usage', `is too large, as ${TOO_LARGE.message}`, TOO_LARGE.mend);
    if (!bytes) throw new NeedsError('usage', OVER_INPUT_LIMIT, 'Split it into smaller parts.');
    this.bytesLeft -= bytes.length;
    return bytes;
  }

  private naming<T>(path: string, read: () => T): T {
    try {
      return read();
    } catch (error) {
      const name = path === '-' ? 'Standard input' : path;
      const reason = REASONS[errnoOf(error) ?? ''] ?? messageOf(error);
      const hint = error instanceof NeedsError ? error.hint : 'Name a file, or pass - to read standard input.';
      throw new NeedsError('usage', redact(`${name} ${reason}.`), hint);
    }
  }
}

/** The objects of a text in JSON Lines, each of which must have text under `key`. Blank lines are skipped. */
export function linesWith<Key extends string>(key: Key, jsonLines: string): (Record<Key, string> & { line: number })[] {
  return jsonLines.split('\n').flatMap((json, index) => {
    if (json.trim() === '') return [];
    const value: unknown = orNothing(() => JSON.parse(json));
    if (isMapping(value) && typeof value[key] === 'string')
      return { ...(value as Record<Key, string>), line: index + 1 };
    const message = `Line ${index + 1} is not a JSON object with a "${key}".`;
    throw new NeedsError('usage', message, `Write one {"${key}": "…"} on each line.`);
  });
}
