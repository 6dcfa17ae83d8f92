import type { ErrorJson } from '../../words/errors';
import { HEARTBEAT_MS } from '../info';

const TOKEN_KEY = 'needs.token';
const REQUEST_LIMIT_MS = 40_000;
const LOST_AFTER_MS = 3 * HEARTBEAT_MS;

/** The server's error. `status` is 0 if it did not answer. */
export type Failure = ErrorJson['error'] & { status: number };

let token = '';

/** Moves a token from the link into this browser, so that it stays out of the history, and a notice's link needs none. */
export function takeToken(): boolean {
  const given = /^#token=([\w-]+)/.exec(location.hash)?.[1];
  if (given) history.replaceState(null, '', location.pathname);
  token = given ?? token;
  try {
    if (given) localStorage.setItem(TOKEN_KEY, given);
    token = localStorage.getItem(TOKEN_KEY) ?? '';
  } catch {
    // Storage is switched off, so the token lasts as long as the tab.
  }
  return token !== '';
}

const NO_ANSWER: Failure = {
  status: 0,
  code: 'fault',
  message: 'The server did not answer.',
  hint: 'Look again before you repeat it: it may have got through.',
  problems: [],
};

async function send(path: string, signal: AbortSignal, body?: object): Promise<Response> {
  const headers = { authorization: `Bearer ${token}`, ...(body && { 'content-type': 'application/json' }) };
  const init = { method: body ? 'POST' : 'GET', headers, body: body && JSON.stringify(body), signal };
  const response = await fetch(`v1/${path}`, init).catch(() => Promise.reject(NO_ANSWER));
  if (response.ok) return response;
  const said: ErrorJson | undefined = await response.json().catch(() => undefined);
  throw said?.error ? { ...said.error, status: response.status } : NO_ANSWER;
}

/** A GET, or with a body a POST. It rejects with a `Failure`. */
export async function callApi<T>(path: string, body?: object, signal?: AbortSignal): Promise<T> {
  // By hand, as Safari 16 has no AbortSignal.any.
  const limit = new AbortController();
  const giveUp = (): void => limit.abort();
  const timer = setTimeout(giveUp, REQUEST_LIMIT_MS);
  signal?.addEventListener('abort', giveUp);
  try {
    const response = await send(path, limit.signal, body);
    return await response.json().catch(() => Promise.reject(NO_ANSWER));
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', giveUp);
  }
}

/** Follows the event stream, and rejects once it ends or falls silent. EventSource could not send the token. */
export async function follow(onChange: () => void, stop: AbortController): Promise<never> {
  let watchdog = setTimeout(() => stop.abort(), LOST_AFTER_MS);
  try {
    const reader = (await send('events', stop.signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let unread = ''; ; ) {
      const chunk = await reader?.read().catch(() => undefined);
      if (!chunk || chunk.done) throw NO_ANSWER;
      clearTimeout(watchdog);
      watchdog = setTimeout(() => stop.abort(), LOST_AFTER_MS);
      const events = (unread + chunk.value).split('\n\n');
      unread = events.pop() ?? '';
      if (events.some((event) => event.includes('event: changed'))) onChange();
    }
  } finally {
    clearTimeout(watchdog);
  }
}
