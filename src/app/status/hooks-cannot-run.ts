import { isAbsolute } from 'node:path';
import { CLIENTS } from '../../clients/all';
import { hooksIn } from '../../clients/common/hooks-in-file';
import type { BlindSpot } from '../../domain/sessions/fleet';
import { shellWord } from '../../domain/text/shell-words';
import { isLauncher } from '../../system/launcher/launcher';
import { targetOf } from '../../system/settings/invocation';
import { realPathOf } from '../../system/work-files';
import type { Context } from '../context/context';

/** Clients whose hooks for this store would find no Node or no `needs`. It starts no process. */
export function hooksThatCannotRun({ env, caller, store }: Context): BlindSpot[] {
  return CLIENTS.flatMap(({ name, title, hooksFile }) => {
    for (const hook of hooksFile ? hooksIn(hooksFile(env, caller.cwd)) : []) {
      const [program = ''] = hook.program;
      // A bare name is looked up on the client's PATH, which we do not know.
      const target = isAbsolute(program) ? targetOf(hook, env) : undefined;
      if (!target || !('lost' in target) || (hook.dir && realPathOf(hook.dir) !== realPathOf(store.root))) continue;
      const message = `The hooks of ${title} cannot run, as they do not find ${target.lost}. A session may be waiting unseen.`;
      const dir = hook.dir ? ` --dir ${shellWord(hook.dir)}` : '';
      return [
        { cause: 'hooks-cannot-run', message, mend: `needs setup ${isLauncher(program) ? 'launcher' : name + dir}` },
      ];
    }
    return [];
  });
}
