import { launcherFiles, launcherWrites, writeLauncher } from '../../system/launcher/install';
import { launcherPath } from '../../system/launcher/launcher';
import { isPresent } from '../../system/work-files';
import { writeAllOrNone } from '../../system/write-work-files';
import type { ContextOptions } from '../context/context';
import type { Target } from './outcome';

/** Every other target writes the launcher too. This one is for entries added by hand, and after `needs` has moved. */
export function launcherAlone({ env }: ContextOptions): Target {
  const file = launcherPath(env);
  return {
    fragments: () => launcherFiles(env).map(({ path, text }) => ({ file: path, text })),
    install() {
      const action = !isPresent(file) ? 'created' : launcherWrites(env).length > 0 ? 'updated' : 'unchanged';
      return { changes: [{ file: writeLauncher(env), action, backup: null }], notes: [] };
    },
    remove(dryRun) {
      const present = launcherFiles(env).filter(({ path }) => isPresent(path));
      if (!dryRun) writeAllOrNone(present.map(({ path }) => ({ path, bytes: undefined })));
      return { changes: [{ file, action: present.length > 0 ? 'removed' : 'unchanged', backup: null }], notes: [] };
    },
  };
}
