import { errnoOf, orNothing } from '../domain/errors';

const TIMEOUT_MS = 10_000;
const MOST_REPLY_BYTES = 1024 * 1024;

export interface Request {
  method?: string;
  body?: object;
  token?: string | undefined;
}

/** The server answered, and the answer was no. */
export class HttpRefusal extends Error {
  constructor(
    who: string,
    readonly status: number,
  ) {
    super(`${who} refused the request (HTTP ${status})`);
  }
}

async function boundedText({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MOST_REPLY_BYTES) return '';
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** One request: 10 s in all, no retry, and no redirect, which could send the text or the key somewhere else. */
export async function requestJson(
  who: string,
  url: string,
  { method = 'POST', body, token }: Request,
): Promise<unknown> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  try {
    const response = await fetch(url, {
      method,
      headers,
      body: body && JSON.stringify(body),
      redirect: 'manual',
      signal,
    });
    const text = await boundedText(response);
    if (!response.ok) throw new HttpRefusal(who, response.status);
    return orNothing<unknown>(() => JSON.parse(text));
  } catch (error) {
    if (error instanceof HttpRefusal) throw error;
    if (signal.aborted) throw new Error(`${who} timed out after 10 s`);
    // Only the code: a message could quote the address, and that may hold a key.
    throw new Error(`${who} could not be reached (${errnoOf((error as Error).cause) ?? 'a bad address or key'})`);
  }
}
