import type { Status } from '../../../domain/sessions/roll-up';
import { HEARTBEAT_MS, type Info } from '../info';
import { kept, store, stored, update } from './kit/memory';
import { callApi, type Failure, fetchInfo, follow, NO_ANSWER, news, request } from './server';

export interface Fleet {
  status?: Status;
  info?: Info;
  /** Why `status` is out of date. While it is set, the page must not show "all clear". */
  failure?: Failure;
  seenAt?: number;
  /** Why the last link that was opened or pasted is not the one in use. */
  whyNotTaken?: string;
}

export const fleet = kept<Fleet>('fleet', {});

export function isReadOnly(): boolean {
  return !fleet.get().info?.capabilities.includes('write');
}

/** With the read-only token, and while the server is lost. */
export function cannotWrite(): boolean {
  return isReadOnly() || fleet.get().failure !== undefined;
}

// A link's token is only offered. It replaces the stored one once the server has shown that it is no worse.

const OFFERED = 'offered-token';

/** Takes a link, or a token alone. False where the text is neither. */
export function offerLink(text: string): boolean {
  const token = /(?:#token=|^(?=r[wo]-))([\w-]+)/.exec(text.trim())?.[1];
  if (!token) return false;
  // Stored, so that a link opened while the server is away outlasts a reload.
  store(OFFERED, token);
  news.dispatchEvent(new Event('offer'));
  return true;
}

/** Moves a token out of the address, so that it stays out of the history, and a notice's link needs none. */
export function watchAddressForToken(): void {
  const take = (): void => {
    if (!location.hash.startsWith('#token=')) return;
    offerLink(location.hash);
    history.replaceState(null, '', location.pathname);
  };
  addEventListener('hashchange', take);
  take();
}

async function accessWith(token: string): Promise<'none' | 'read' | 'write'> {
  if (token === '') return 'none';
  try {
    const { capabilities } = await request<Info>('info', { token }, (response) => response.json());
    return capabilities.includes('write') ? 'write' : 'read';
  } catch (failure) {
    if ((failure as Failure).status === 401) return 'none';
    throw failure;
  }
}

/** Says why where the token is not taken. Rejects, keeping the offer, where the server cannot say. */
async function tryOfferedToken(): Promise<void> {
  const [offered, inUse] = [stored(OFFERED), stored('token')];
  if (offered === '') return;
  const access = await accessWith(offered);
  let whyNotTaken: string | undefined;
  if (access === 'none')
    whyNotTaken = 'That link does not work: it is incomplete, was replaced, or is of another machine.';
  else if (access === 'read' && (await accessWith(inUse)) === 'write')
    whyNotTaken = 'That link is read-only, so this browser keeps the one that can rule.';
  else store('token', offered);
  update(fleet, { whyNotTaken });
  if (stored(OFFERED) === offered) store(OFFERED, '');
}

const RETRY_MS = 1500;
const NO_TOKEN: Failure = { ...NO_ANSWER, status: 401 };

/** One connection, until it fails. Its requests end with it, so that a late reply cannot pass for a current one. */
async function connect(): Promise<Failure | undefined> {
  const stop = new AbortController();
  const { signal } = stop;
  let info: Info | undefined;
  let isLoading = false;
  let isStale = false;
  let cause: Failure | undefined;
  let heardAt = Date.now();
  // One request at a time, and one more for all the changes that came meanwhile.
  const load = async (): Promise<void> => {
    isStale = true;
    if (isLoading) return;
    isLoading = true;
    try {
      while (isStale) {
        isStale = false;
        info ??= await fetchInfo(signal);
        const status = await callApi<Status>('status', { signal });
        if (signal.aborted) break;
        update(fleet, { status, info, failure: undefined, seenAt: Date.now() });
        news.dispatchEvent(new Event('current'));
      }
    } catch (failure) {
      cause ??= failure as Failure;
      stop.abort();
    }
    isLoading = false;
  };
  const heard = (hasChanged: boolean): void => {
    // A frozen page is handed the events that it slept through, which say nothing of now.
    if (hasSlept()) lose();
    heardAt = Date.now();
    if (hasChanged && !signal.aborted) load();
  };
  const hasSlept = (): boolean => Date.now() - heardAt > 3 * HEARTBEAT_MS;
  const lose = (): void => {
    update(fleet, { failure: NO_ANSWER });
    stop.abort();
  };
  // A phone freezes a page in the background, and what it showed then may be hours old.
  const comeBack = (): unknown => (Date.now() - heardAt > 1.5 * HEARTBEAT_MS ? lose() : load());
  document.addEventListener('visibilitychange', () => document.hidden || comeBack(), { signal });
  news.addEventListener('silence', lose, { signal });
  news.addEventListener('offer', () => stop.abort('offer'), { signal });
  const failure = await follow(heard, stop).catch((thrown: Failure) => thrown);
  stop.abort();
  return signal.reason === 'offer' ? undefined : (cause ?? failure);
}

/** Until it is worth trying again. A refused token stays refused, but another tab may store a good one. */
function pauseAfter(failure: Failure): Promise<void> {
  const over = new AbortController();
  const { signal } = over;
  return new Promise<void>((resolve) => {
    const goOn = (): void => resolve();
    if (failure.status !== 401) setTimeout(goOn, RETRY_MS);
    news.addEventListener('offer', goOn, { signal });
    document.addEventListener('visibilitychange', goOn, { signal });
    addEventListener('storage', goOn, { signal });
  }).then(() => over.abort());
}

export async function keepCurrent(): Promise<never> {
  addEventListener('hashchange', () => update(fleet, { whyNotTaken: undefined }));
  for (;;) {
    const start = Date.now();
    const failure = await tryOfferedToken()
      .then(() => (stored('token') ? connect() : NO_TOKEN))
      .catch((thrown: Failure) => thrown);
    if (!failure) continue;
    update(fleet, { failure });
    // A connection that lasted is made again at once, as after the background.
    if (Date.now() - start < RETRY_MS) await pauseAfter(failure);
    else update(fleet, { whyNotTaken: undefined });
  }
}
