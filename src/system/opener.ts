import { childProcess } from './child-process';
import { findProgram } from './find-program';
import type { Environment } from './programs';

/** Hands a file or a URL to the desktop, and does not wait. False where there is no desktop to hand it to. */
export function openOnDesktop(target: string, env: Environment): boolean {
  const isMac = process.platform === 'darwin';
  const program = findProgram(isMac ? 'open' : 'xdg-open', env.PATH);
  const hasScreen = isMac ? !env.SSH_CONNECTION : env.DISPLAY || env.WAYLAND_DISPLAY || env.BROWSER;
  if (!program || !hasScreen) return false;
  childProcess()
    .spawn(program, [target], { env, stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
  return true;
}
