import { type Line, lineSchema } from '../../../schemas/board';
import { lineMerger } from '../../domain/merge/line-merger';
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

export function boardFolder(board: string): string {
  return `${LINES.folder}/${safeName(board)}`;
}
