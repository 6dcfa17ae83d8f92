// A link's token is only offered. It replaces the stored one once the server has shown that it is no worse.
import type { Info } from '../info';
import { store, stored } from './kit/storage';
import { type Failure, news, request } from './server';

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

/** Tries the offered token, and tells why where it is not taken. Rejects, keeping the offer, where the server cannot say. */
export async function settleOffer(tell: (whyNot: string | undefined) => void): Promise<void> {
  const [offered, kept] = [stored(OFFERED), stored('token')];
  if (offered === '') return;
  const access = await accessWith(offered);
  if (access === 'none') tell('That link does not work: it is incomplete, was replaced, or is of another machine.');
  else if (access === 'read' && (await accessWith(kept)) === 'write')
    tell('That link is read-only, so this browser keeps the one that can rule.');
  else {
    store('token', offered);
    tell(undefined);
  }
  if (stored(OFFERED) === offered) store(OFFERED, '');
}
