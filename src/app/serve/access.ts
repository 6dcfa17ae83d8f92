import { timingSafeEqual } from 'node:crypto';
import { hostname } from 'node:os';
import type { Config } from '../../../schemas/config';
import { agentVariablesIn } from '../../clients/caller';
import { assertPerson } from '../../domain/caller';
import { sha256 } from '../../domain/hash';
import { withoutLogin } from '../../domain/text/url-login';
import { inUrl, isEverywhere, isLoopback, ownAddresses } from '../../system/network/addresses';
import type { Environment } from '../../system/programs/run';
import { ensureTokens, readTokens } from '../../system/state/keys';
import type { Context } from '../context/context';

export type Access = 'person' | 'read-only';

/** `token` is the person's, and is null where an agent asked. */
export function handOutTokens({ env, caller }: Context, rotate: boolean): { token: string | null; readToken: string } {
  if (rotate) assertPerson(caller, 'rotate the tokens');
  const { token, readToken } = ensureTokens(env, rotate);
  return { token: caller.role === 'person' ? token : null, readToken };
}

function isSame(a: string, b: string): boolean {
  return timingSafeEqual(Buffer.from(sha256(a)), Buffer.from(sha256(b)));
}

/** Reads the tokens each time, so that a rotation takes effect at once in a server that is running. */
export function accessOf(env: Environment, presented: string): Access | undefined {
  const { token, readToken } = readTokens(env);
  if (isSame(presented, token)) return 'person';
  return isSame(presented, readToken) ? 'read-only' : undefined;
}

/** A request acts for whoever has its token, so it must not inherit the session or pane that started the server. */
export function environmentForRequests(env: Environment): Environment {
  const personal = [...agentVariablesIn(env), 'TMUX', 'TMUX_PANE'];
  return Object.fromEntries(Object.entries(env).filter(([name]) => !personal.includes(name)));
}

export { inUrl, isEverywhere, isLoopback, ownAddresses };

/** `serve.url` as the start of a link: with no login, and no `/` at its end. */
export function pageBase({ serve }: Pick<Config, 'serve'>): string {
  return withoutLogin(serve.url).replace(/\/$/, '');
}

/** Where another device reaches the page. Empty where the config names no such place. */
export function phoneBase({ serve }: Pick<Config, 'serve'>): string {
  const host = URL.canParse(serve.url) ? new URL(serve.url).hostname : 'localhost';
  return isLoopback(host) || isEverywhere(host.replace(/^\[|\]$/g, '')) ? '' : pageBase({ serve });
}

/** The token goes after the "#", as a browser sends that part to no server, and so to no log. */
export function pageLink(base: string, token: string): string {
  return `${base.replace(/\/$/, '')}/#token=${token}`;
}

export function ownNames(): string[] {
  const name = hostname().toLowerCase();
  const short = name.split('.')[0] as string;
  return [name, short, `${short}.local`];
}
