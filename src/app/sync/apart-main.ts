// The child process that `apart.ts` starts. It has a bundle of its own, as every sync with a folder pays for its start.
import { asNeedsError } from '../../domain/errors';
import { syncFolder } from '../../peers/directory';
import { showLife } from '../../peers/hung';
import { carrierOf, type Local } from '../../peers/peer';
import { STDOUT, writeAll } from '../io/streams';
import type { Message, Request } from './apart';

const tell = (message: Message): void => writeAll(STDOUT, `${JSON.stringify(message)}\n`);

export async function main([, request = '']: string[]): Promise<void> {
  const { target, store, refill, dryRun, waits }: Request = JSON.parse(request);
  const { env } = process;
  const local: Local = {
    store: { ...store, ...(store.prover && { prover: { ...store.prover, env } }) },
    env,
    refill,
    onWait: waits ? (waiting) => tell({ waiting }) : undefined,
    beginMerge: () => ({ dryRun, onStep: (step) => tell({ step }), onProgress: (...progress) => tell({ progress }) }),
  };
  const git = () => require('../../peers/git/git') as typeof import('../../peers/git/git');
  showLife(() => writeAll(STDOUT, '\n'));
  try {
    const state = carrierOf(target) === 'git' ? await git().syncGitWaiting(target, local) : syncFolder(target, local);
    tell({ done: state ?? null });
  } catch (error) {
    const { message, hint } = asNeedsError(error);
    tell({ failed: { message, hint } });
  }
}
