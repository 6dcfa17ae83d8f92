import { type Rooted, signatureOf } from './signature';

// A wait polls, because network mounts have no file events, and the system allows few processes to have them. Reading
// a few signatures costs microseconds.
const POLL_MS = 40;
/** A file that is edited in place leaves its folder's signature as it was, and some mounts never change one. */
const CHECK_ANYWAY_MS = 1000;

/** Calls `onChange` whenever one of `paths` below `folder` may have changed. It returns a function that stops it. */
export function watchPaths(folder: Rooted, paths: () => readonly string[], onChange: () => void): () => void {
  let last: number[] = [];
  let checkedAt = 0;
  const timer = setInterval(() => {
    const signatures = signaturesOf(folder, paths);
    const isQuiet = signatures.length === last.length && signatures.every((each, at) => last[at] === each);
    if (isQuiet && performance.now() - checkedAt < CHECK_ANYWAY_MS) return;
    last = signatures;
    onChange();
    checkedAt = performance.now();
  }, POLL_MS);
  return () => clearInterval(timer);
}

/** Where the folder cannot be read, `onChange` finds that out, and says why. */
function signaturesOf(folder: Rooted, paths: () => readonly string[]): number[] {
  try {
    return paths().map((path) => signatureOf(folder, path));
  } catch {
    return [];
  }
}

export interface WaitOptions {
  timeoutMs?: number | undefined;
  signal?: AbortSignal | undefined;
}

const MOST_TIMER_MS = 2 ** 31 - 1;

/** Tries `attempt` now and after each change, until it gives something. It gives nothing on a time-out or an abort. */
export function waitFor<T>(
  folder: Rooted,
  paths: readonly string[],
  attempt: () => T | undefined,
  { timeoutMs, signal }: WaitOptions,
): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const end = (finish: () => void): void => {
      stop();
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
      finish();
    };
    const abort = (): void => end(() => resolve(undefined));
    const tryOnce = (isLast = false): void => {
      try {
        const result = attempt();
        if (result !== undefined || isLast) end(() => resolve(result));
      } catch (error) {
        end(() => reject(error));
      }
    };
    const stop = watchPaths(folder, () => paths, tryOnce);
    const timer =
      timeoutMs === undefined || timeoutMs > MOST_TIMER_MS ? undefined : setTimeout(tryOnce, timeoutMs, true);
    signal?.addEventListener('abort', abort);
    if (signal?.aborted) abort();
    else tryOnce();
  });
}
