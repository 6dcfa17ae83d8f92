import type { SetupReport } from '../../../app/setup/setup';
import { visible } from '../../terminal/text';

const DONE = { created: 'Created', updated: 'Updated', removed: 'Removed', unchanged: 'Unchanged:' };
const PLANNED = { created: 'Would create', updated: 'Would update', removed: 'Would remove', unchanged: 'Unchanged:' };

export function changeLines({ changes, dryRun }: SetupReport): string[] {
  return changes
    .flatMap(({ file, action, backup }) => [
      `${(dryRun ? PLANNED : DONE)[action]} ${file}`,
      ...(backup ? [`  Backup: ${backup}`] : []),
    ])
    .map(visible);
}
