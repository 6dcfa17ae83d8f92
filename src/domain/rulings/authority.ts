import type { Need } from '../../../schemas/need';
import type { Caller } from '../caller';
import { Refused } from '../errors';
import { type Identity, isSameNeed } from '../needs/ids';
import { destructionIn } from '../needs/risk';

type Asked = Pick<Need, 'pane'>;

export function isInSamePlace({ pane }: Asked, caller: Caller): boolean {
  return pane.host === caller.host && pane.cwd === caller.cwd;
}

export function isAsker(need: Asked & Identity, caller: Caller): boolean {
  if (caller.filed?.some((own) => isSameNeed(own, need))) return true;
  if (need.pane.sessionId !== '') return need.pane.sessionId === caller.sessionId;
  return caller.sessionId === '' && isInSamePlace(need, caller);
}

function whyAgentMayNotRule(need: Need, caller: Caller, agentsMayRule: readonly string[]): string | undefined {
  if (caller.sessionId === '') return 'an agent with no session id may not rule';
  if (isAsker(need, caller)) return 'an agent never rules on its own need';
  if (need.kind !== 'edit' && need.kind !== 'choice') return `only the person rules on a need of kind ${need.kind}`;
  if (!agentsMayRule.includes(need.kind)) return `the config's agentsMayRule does not list ${need.kind}`;
  if (!need.reversible || destructionIn(need)) return 'only the person rules on what is not reversible';
  if (need.impact === 'high') return 'only the person rules on a need of high impact';
  return undefined;
}

export function assertMayRule(need: Need, caller: Caller, agentsMayRule: readonly string[]): void {
  const reason = caller.role === 'agent' && whyAgentMayNotRule(need, caller, agentsMayRule);
  if (reason) throw new Refused(`You may not rule on ${need.id}: ${reason}.`, 'Leave it to the person.');
}

export function assertPerson(caller: Caller, action: string): void {
  if (caller.role !== 'person') throw new Refused(`Only the person may ${action}.`, 'Leave it to the person.');
}

export function describeAsker({ pane }: Asked): string {
  return pane.sessionId ? `session ${pane.sessionId} on ${pane.host}` : `a caller in ${pane.cwd} on ${pane.host}`;
}

export function restampHint(need: Need): string {
  return `It was asked by ${describeAsker(need)}. If that was you, run \`needs restamp ${need.id}\` first.`;
}
