import { type Line, lineSchema, type Pop, popSchema } from '../../../schemas/board';
import { lineMerger } from '../../domain/merge/mergers';
import { newestWins } from '../../domain/merge/stamps';
import { millis, WEEK } from '../../domain/time';
import { safeName } from '../files/safe-name';
import type { StampedKind } from '../records/update';

export const LINES: StampedKind<Line> = {
  folder: 'board',
  isGrouped: true,
  extension: '.yaml',
  name: '[0-9a-f]{16}',
  schema: lineSchema,
  merger: lineMerger,
};

export const POPS: StampedKind<Pop> = {
  folder: 'pops',
  extension: '.json',
  name: '[0-9a-f]{16}',
  schema: popSchema,
  merger: newestWins<Pop>(({ host, sessionId }) => [host, sessionId]),
  expiresAt: ({ stamp }) => millis(stamp?.at) + 2 * WEEK,
};

export function boardFolder(board: string): string {
  return `${LINES.folder}/${safeName(board)}`;
}
