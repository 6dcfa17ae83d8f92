import type { Session } from '../../schemas/session';
import type { Limits } from '../domain/sessions/rows';
import type { Client } from './client';
import * as registry from './registry';

export const CLIENTS: Client[] = Object.values(registry);

/** Nothing for an agent that we have no folder for, such as a script that runs `needs report`. */
export function clientNamed(name: string): Client | undefined {
  return CLIENTS.find((client) => client.name === name);
}

/** The words that may follow `needs hook`. */
export function hookNames(): string[] {
  const extra = CLIENTS.flatMap(({ statusLineHook, wakeHook }) => [statusLineHook ?? [], wakeHook ?? []].flat());
  return [...CLIENTS, ...extra].map(({ name }) => name);
}

/** What a session's client cannot do from outside. */
export function limitsOf(session: Session): Limits & { waitsOutLimits: boolean } {
  const client = clientNamed(session.agent);
  const offersNo = (what: string): string => `${client?.title ?? session.agent} offers no way to ${what} from outside.`;
  return {
    noReply: client?.speak || client?.wakeHook ? undefined : offersNo('start a turn'),
    noReplyNow: client ? undefined : offersNo('reach a running turn'),
    noStop: client?.stopping ? client.stopping.whyNot?.(session) : offersNo('end a turn'),
    noResume: client?.resuming ? undefined : offersNo('start a session again'),
    waitsOutLimits: client?.waitsOutLimits === true,
  };
}
