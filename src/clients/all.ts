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

/** Why no reply can reach this agent's sessions; nothing where one can. */
export function whyNoReply(agent: string): string | undefined {
  const client = clientNamed(agent);
  if (client?.speak || client?.wakeHook) return undefined;
  return `${client?.title ?? agent} offers no way to start a turn from outside.`;
}
