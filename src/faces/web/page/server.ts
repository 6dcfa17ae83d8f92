import { useEffect, useState } from 'preact/hooks';
import type { ErrorJson } from '../../../domain/errors';
import { type Call, SAID_FOR_MS } from '../../../domain/inbox/action';
import { inScreenWords } from '../../../domain/words/failures';
import { type Deciding, HEARTBEAT_MS, type Info } from '../info';
import { kept, sayDone, stored } from './kit/memory';

const REQUEST_LIMIT_MS = 2 * HEARTBEAT_MS;
/** From when the server has begun to send one: megabytes take a while on a phone's network. */
const PICTURE_LIMIT_MS = 60_000;

/** The server's error. `status` is 0 if it did not answer. */
export type Failure = ErrorJson['error'] & { status: number };

/** Tells the frame of the page what any request has found out. */
export const news = new EventTarget();

export const NO_ANSWER: Failure = {
  status: 0,
  code: 'fault',
  message: 'The server did not answer.',
  hint: 'The page keeps trying.',
  problems: [],
};

const MAY_HAVE_LANDED: Failure = { ...NO_ANSWER, hint: 'Look again before you repeat it: it may have got through.' };

const BACK_AGAIN: Failure = {
  ...NO_ANSWER,
  message: 'That may not have got through.',
  hint: 'The page is up to date again, and shows whether it did.',
};
const LINK_IS_DEAD = { message: 'This link no longer works.', hint: 'It was replaced, or is of another machine.' };

interface RequestOptions {
  /** What an error is to call the thing that the request is about. */
  subject?: string | undefined;
  body?: object;
  signal?: AbortSignal;
  /** In place of the stored one. */
  token?: string;
}

async function send(
  path: string,
  { body, signal, subject, token = stored('token') }: RequestOptions,
): Promise<Response> {
  const forWrite = body && { 'content-type': 'application/json', prefer: 'respond-async' };
  const headers = { authorization: `Bearer ${token}`, ...forWrite };
  const init = { method: body ? 'POST' : 'GET', headers, body: body && JSON.stringify(body), signal };
  // Leaving is told as the page is put away, which would otherwise cancel the request.
  const response = await fetch(`v1/${path}`, { ...init, keepalive: path === 'leave' }).catch(() =>
    Promise.reject(NO_ANSWER),
  );
  if (response.ok) return response;
  const said: ErrorJson | undefined = await response.json().catch(() => undefined);
  const { status } = response;
  throw said?.error
    ? { ...inScreenWords(said.error, subject), ...(status === 401 && LINK_IS_DEAD), status }
    : NO_ANSWER;
}

/** One request, read to its end within the limit. One that gets no answer puts the whole page out of touch. */
export async function request<T>(
  path: string,
  call: RequestOptions,
  read: (response: Response) => Promise<T>,
): Promise<T> {
  // By hand, as Safari 16 has no AbortSignal.any.
  const limit = new AbortController();
  const giveUp = (): void => limit.abort();
  let timer = setTimeout(giveUp, REQUEST_LIMIT_MS);
  call.signal?.addEventListener('abort', giveUp);
  try {
    const response = await send(path, { ...call, signal: limit.signal });
    if (response.headers.get('content-type')?.startsWith('image/')) {
      clearTimeout(timer);
      timer = setTimeout(giveUp, PICTURE_LIMIT_MS);
    }
    return await read(response).catch(() => Promise.reject(NO_ANSWER));
  } catch (failure) {
    if (failure === NO_ANSWER && !call.signal?.aborted) news.dispatchEvent(new Event('silence'));
    throw failure;
  } finally {
    clearTimeout(timer);
    call.signal?.removeEventListener('abort', giveUp);
  }
}

type Reply<T> = { value: T } | Deciding;

async function replyIn<T>(response: Response): Promise<Reply<T>> {
  return response.status === 202 ? response.json() : { value: await response.json() };
}

/** How many writes wait for a hook. */
export const undecided = kept('undecided', 0);

/** A GET, or with a body a POST. It rejects with a `Failure`. */
export async function callApi<T>(path: string, call: RequestOptions = {}): Promise<T> {
  const { body, subject } = call;
  const inDoubt = (failure: Failure): Promise<never> =>
    Promise.reject(body && failure === NO_ANSWER ? MAY_HAVE_LANDED : failure);
  let reply = await request(path, call, replyIn<T>).catch(inDoubt);
  if ('value' in reply) return reply.value;
  const { hash } = location;
  undecided.set(undecided.get() + 1);
  try {
    while ('deciding' in reply)
      reply = await request(`writes/${reply.deciding}`, { subject }, replyIn<T>).catch(inDoubt);
    return reply.value;
  } catch (failure) {
    const { message, hint } = failure as Failure;
    // The control that would show the error has gone with its view.
    if (location.hash !== hash)
      sayDone({ text: `Not done, for ${subject ?? 'your last change'}: ${message} ${hint}`, isWarning: true });
    throw failure;
  } finally {
    undecided.set(undecided.get() - 1);
  }
}

/** Follows the event stream, and rejects once it ends or falls silent. EventSource could not send the token. */
export async function follow(onHeard: (hasChanged: boolean) => void, stop: AbortController): Promise<never> {
  let watchdog = setTimeout(() => stop.abort(), REQUEST_LIMIT_MS);
  try {
    const { body } = await send('events', { signal: stop.signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let unread = ''; ; ) {
      const chunk = await reader?.read().catch(() => undefined);
      if (!chunk || chunk.done) throw NO_ANSWER;
      clearTimeout(watchdog);
      watchdog = setTimeout(() => stop.abort(), HEARTBEAT_MS + REQUEST_LIMIT_MS);
      const events = (unread + chunk.value).split('\n\n');
      unread = events.pop() ?? '';
      onHeard(events.some((event) => event.includes('event: changed')));
    }
  } finally {
    clearTimeout(watchdog);
  }
}

let paths: Info['paths'] = {};

/** Also learns where each operation is served. */
export async function fetchInfo(signal: AbortSignal): Promise<Info> {
  const info = await callApi<Info>('info', { signal });
  paths = info.paths;
  return info;
}

/** Calls an operation through its route. A path names a record by its id alone. */
export function callOperation<T>({ operation, input }: Call, subject?: string): Promise<T> {
  const { id, ...rest } = input as { id?: string | { id: string } };
  const named = encodeURIComponent(typeof id === 'object' ? id.id : (id ?? ''));
  const path = paths[operation] ?? '';
  return callApi(path.slice(1).replace(':id', named), { body: path.includes(':id') ? rest : input, subject });
}

export interface Writer {
  isBusy: boolean;
  failure: Failure | undefined;
  /** Gives the server's reply, or nothing where it failed. */
  write<T>(operation: string, input: object): Promise<T | undefined>;
  /** The same, for work that makes several calls. */
  run<T>(work: () => Promise<T>): Promise<T | undefined>;
}

/** A failure goes once the person does something about it. One that came of a lost server also goes once that is back. */
function useFailure(): [Failure | undefined, (failure: Failure | undefined) => void] {
  const [failure, setFailure] = useState<Failure>();
  useEffect(() => {
    if (!failure) return;
    const over = new AbortController();
    const { signal } = over;
    const clear = (): void => setFailure(undefined);
    const isOnControl = ({ target }: Event): boolean => target instanceof Element && target.closest('button') !== null;
    addEventListener('click', (event) => isOnControl(event) && clear(), { signal, capture: true });
    // A list of problems is still needed while the first of them is being mended.
    if (failure.problems.length < 2) addEventListener('input', clear, { signal });
    if (failure.status === 0) news.addEventListener('current', () => setFailure(BACK_AGAIN), { signal });
    const timer = failure === BACK_AGAIN ? setTimeout(clear, SAID_FOR_MS) : undefined;
    return () => {
      over.abort();
      clearTimeout(timer);
    };
  }, [failure]);
  return [failure, setFailure];
}

export function useWriter(subject?: string): Writer {
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useFailure();
  async function run<T>(work: () => Promise<T>): Promise<T | undefined> {
    setBusy(true);
    setFailure(undefined);
    try {
      return await work();
    } catch (thrown) {
      setFailure(thrown as Failure);
      return undefined;
    } finally {
      setBusy(false);
    }
  }
  return { isBusy, failure, run, write: (operation, input) => run(() => callOperation({ operation, input }, subject)) };
}

interface Resource<T> {
  value?: T;
  /** While it is set, `value` may be out of date. */
  failure?: Failure;
}

/** Changes once in `ms`, for a resource of whose changes no event tells. */
export function every(ms: number): number {
  return Math.floor(Date.now() / ms);
}

/** What a GET gives. It is fetched again whenever one of `changes` does, and after a failure until it works. */
export function useResource<T>(path: string, ...changes: unknown[]): Resource<T> & { set(value: T): void } {
  const [resource, setResource] = useState<Resource<T>>({});
  const [tries, setTries] = useState(0);
  const set = (value: T): void => setResource({ value });
  useEffect(() => {
    const stop = new AbortController();
    const fail = (failure: Failure): void => {
      if (stop.signal.aborted) return;
      setResource(({ value }) => ({ value, failure }));
      setTimeout(() => stop.signal.aborted || setTries(tries + 1), HEARTBEAT_MS);
    };
    callApi<T>(path, { signal: stop.signal }).then((value) => stop.signal.aborted || set(value), fail);
    return () => stop.abort();
  }, [path, tries, ...changes]);
  return { ...resource, set };
}

const TYPING_MS = 250;

/** The text as it was when the typing last paused, for a request that should not go at each key. */
export function useOnceTyped(text: string): string {
  const [typed, setTyped] = useState(text);
  useEffect(() => {
    const timer = setTimeout(setTyped, TYPING_MS, text);
    return () => clearTimeout(timer);
  }, [text]);
  return typed;
}
