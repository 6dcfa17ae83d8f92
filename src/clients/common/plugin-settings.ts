import { join } from 'node:path';
import { orNothing } from '../../domain/errors';
import { SIGNED } from '../../store/kinds/trust';
import type { Environment } from '../../system/programs';
import { replyFolder } from '../../system/reply-queue';

/** A plugin's module holds its settings as JSON on one line, which starts so and ends in a semicolon. */
export const SETTINGS_START = 'const SETTINGS = ';

export function settingsIn<Settings>(module: string): Settings | undefined {
  const line = module.split(/\r?\n/).find((each) => each.startsWith(SETTINGS_START));
  return orNothing(() => JSON.parse(line?.slice(SETTINGS_START.length, -1) ?? ''));
}

/** The folders that a plugin watches, as a reply changes one of them. */
export function replyFolders(env: Environment, storeRoot: string | undefined): string[] {
  return [replyFolder(env, 'queued'), ...(storeRoot ? [join(storeRoot, SIGNED.folder)] : [])];
}
