import type { Need } from '../../schemas/need';
import { Refused } from './errors';
import { type Identity, isSameNeed } from './needs/ids';
import { destructionIn } from './needs/rules';

/** Where a server that runs outside its agent's sandbox may read. All are real paths. */
export interface Confinement {
  /** Undefined where the server was started in no project, and reads nothing. */
  project: string | undefined;
  /** Our own folders with keys and tokens, should they lie in the project. */
  except: readonly string[];
}

/** Who is running the command, and where. */
export interface Caller {
  role: 'person' | 'agent';
  /** Empty for the person, and for an agent that does not tell its session. */
  sessionId: string;
  host: string;
  cwd: string;
  /** Left out where the caller is in no tmux pane. */
  pane?: { paneId: string; socket: string | undefined };
  /** The environment variables for which the caller is taken for an agent; empty where its ancestors show that. */
  variables?: readonly string[];
  /** What a long-running server has filed. A hook may have stamped a session on these that the server cannot know. */
  filed?: readonly (Identity & { digest: string })[];
  /** Set for the caller of an MCP tool. */
  confinement?: Confinement;
}

type Asked = Pick<Need, 'pane'>;

export function isInSamePlace({ pane }: Asked, caller: Caller): boolean {
  return pane.host === caller.host && pane.cwd === caller.cwd;
}

export function isInSamePane({ pane }: Asked, caller: Caller): boolean {
  // A need from outside tmux has the id of a real pane, %0, and no socket.
  if (!caller.pane) return pane.paneId === '%0' && !pane.socket;
  if (pane.loc === 'no-tmux') return false;
  return pane.paneId === caller.pane.paneId && (!pane.socket || pane.socket === caller.pane.socket);
}

/** An asker is a session on a host. Without a session id, it is a folder and a pane on a host. */
export function isAsker(need: Asked & Identity, caller: Caller): boolean {
  if (caller.filed?.some((own) => isSameNeed(own, need))) return true;
  if (need.pane.host !== caller.host || need.pane.sessionId !== caller.sessionId) return false;
  return caller.sessionId !== '' || (isInSamePlace(need, caller) && isInSamePane(need, caller));
}

export function whyAgentMayNotRule(need: Need, caller: Caller, agentsMayRule: readonly string[]): string | undefined {
  if (caller.sessionId === '') return 'an agent with no session id may not rule';
  // The session id is compared whatever the host, as the caller's environment can claim any host.
  if (isAsker(need, caller) || need.pane.sessionId === caller.sessionId) return 'an agent never rules on its own need';
  if (need.kind !== 'edit' && need.kind !== 'choice') return `only the person rules on a need of kind ${need.kind}`;
  if (!agentsMayRule.includes(need.kind)) return `the config's agentsMayRule does not list ${need.kind}`;
  if (!need.reversible || destructionIn(need)) return 'only the person rules on what is not reversible';
  if (need.impact === 'high') return 'only the person rules on a need of high impact';
  return undefined;
}

/**
 * Ends the hint of a refusal that only an agent gets. It does not say how we know that the caller is an agent, as the
 * agent would then try to hide that.
 */
export function withAgentNotice(hint: string, { variables }: Pick<Caller, 'variables'>): string {
  return variables ? `${hint} This command is an agent's, and cannot speak for the person.` : hint;
}

export function assertPerson(caller: Caller, action: string): void {
  if (caller.role !== 'person')
    throw new Refused(`Only the person may ${action}.`, withAgentNotice('Leave it to the person.', caller));
}

export function describeAsker({ pane }: Asked): string {
  if (pane.sessionId) return `session ${pane.sessionId} on ${pane.host}`;
  return `a caller in ${pane.cwd}${pane.socket ? `, in pane ${pane.paneId},` : ''} on ${pane.host}`;
}

export function restampHint(need: Need): string {
  return `It was asked by ${describeAsker(need)}. If that was you, run \`needs restamp ${need.id}\` first.`;
}

export function assertAskerOrPerson(need: Need, caller: Caller, action: string): void {
  if (caller.role !== 'agent' || isAsker(need, caller)) return;
  throw new Refused(
    `Only its asker or the person may ${action} ${need.id}.`,
    withAgentNotice(restampHint(need), caller),
  );
}
