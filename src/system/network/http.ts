import { errnoOf, orNothing } from '../../domain/errors';
import { mappingIn, textIn } from '../../domain/shape/values';
import { redact } from '../../domain/text/secrets';
import { loginIn, withoutLogin } from '../../domain/text/url-login';
import { inOneLine } from '../../domain/text/visible';
import { SECOND } from '../../domain/time';
import { withLocalNetworkMend } from './local-network';

const MOST_REPLY_BYTES = 1024 * 1024;
const MOST_ERROR_CHARACTERS = 300;

export interface Request {
  method?: string;
  body?: object;
  token?: string | undefined;
  /** The limit for all tries together. */
  timeoutMs?: number;
  /** How often to ask again after a refusal that may pass. */
  retries?: number;
}

function retryAfterIn(headers: Headers): number | undefined {
  const after = headers.get('retry-after') ?? '';
  const readings = [
    Number(headers.get('retry-after-ms') || Number.NaN),
    Number(after || Number.NaN) * SECOND,
    Math.max(0, Date.parse(after) - Date.now()),
  ];
  return readings.find((ms) => ms >= 0);
}

/** The server's own words. It may quote the key, in a shape that redaction does not know. */
function reasonIn(text: string, secrets: string[]): string {
  const { error, message, detail } = mappingIn(orNothing<unknown>(() => JSON.parse(text)));
  const said = textIn(mappingIn(error).message) || textIn(error) || textIn(message) || textIn(detail) || text;
  const masked = redact(secrets.reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), said));
  const safe = inOneLine(masked.replace(/\s+/g, ' ').trim()).replace(/\.$/, '');
  return safe.length > MOST_ERROR_CHARACTERS ? `${safe.slice(0, MOST_ERROR_CHARACTERS)}…` : safe;
}

/** The server answered, and the answer was no. */
export class HttpRefusal extends Error {
  readonly status: number;
  /** How long the server asks us to wait, in milliseconds. */
  readonly retryAfter: number | undefined;
  readonly mayPass: boolean;

  constructor(who: string, { status, headers }: Response, text: string, secrets: string[]) {
    const reason = reasonIn(text, secrets);
    super(`${who} refused the request (HTTP ${status})${reason && `: ${reason}`}`);
    this.status = status;
    this.retryAfter = retryAfterIn(headers);
    const isFinal = text.includes('insufficient_quota') || headers.get('x-should-retry') === 'false';
    this.mayPass = !isFinal && (status >= 500 || [408, 409, 429].includes(status));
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

/** The header's value, and what a reply must not be shown to quote. A token wins over a login in the address. */
function credentialsOf(url: string, token: string | undefined): { authorization?: string; secrets: string[] } {
  if (token) return { authorization: `Bearer ${token}`, secrets: [token] };
  const login = loginIn(url);
  if (!login) return { secrets: [] };
  const [user = '', password] = login.toString().split(/:(.*)/s);
  const encoded = login.toString('base64');
  return { authorization: `Basic ${encoded}`, secrets: [encoded, password || user].filter(Boolean) };
}

/** No redirect is followed, as it could send the text or the key somewhere else. */
export async function requestJson(who: string, url: string, request: Request): Promise<Record<string, unknown>> {
  const { method = 'POST', token, timeoutMs = 10 * SECOND, retries = 0 } = request;
  const signal = AbortSignal.timeout(Math.ceil(timeoutMs));
  const deadline = Date.now() + timeoutMs;
  const { authorization, secrets } = credentialsOf(url, token);
  const headers = { 'content-type': 'application/json', ...(authorization && { authorization }) };
  const ask = async (): Promise<[Response, string]> => {
    try {
      const body = JSON.stringify(request.body);
      const response = await fetch(withoutLogin(url), { method, headers, body, redirect: 'manual', signal });
      return [response, await boundedText(response)];
    } catch (error) {
      if (signal.aborted) throw new Error(`${who} timed out after ${timeoutMs / SECOND} s`);
      // Only the code: a message could quote the address, and that may contain a key.
      const code = errnoOf((error as Error).cause) ?? 'a bad address or key';
      throw new Error(withLocalNetworkMend(`${who} could not be reached (${code})`));
    }
  };
  for (let tried = 0; ; tried++) {
    const [response, text] = await ask();
    if (response.ok) return mappingIn(orNothing(() => JSON.parse(text)));
    const refusal = new HttpRefusal(who, response, text, secrets);
    const pause = refusal.retryAfter ?? 2 ** tried * (375 + 125 * Math.random());
    if (tried >= retries || !refusal.mayPass || Date.now() + pause >= deadline) throw refusal;
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}
