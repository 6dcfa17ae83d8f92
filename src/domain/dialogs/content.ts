import type { DialogContent, DialogOutcome, DialogRecord } from '../../../schemas/dialog';
import { LIMITS } from '../../../schemas/limits';
import { canonical, sha256 } from '../hash';
import { hostedRemotes, isWithin, projectKey } from '../projects';
import type { Dialog } from '../sessions/transitions';
import { cut, trimmed } from '../text/visible';

export const PLAN_MISSING = 'Its text is missing. Read it in its pane.';

/** A client's plugin sets this for the client's hooks where one key in the pane opens a form that a hook hides. */
export const FORM_KEY_VARIABLE = 'NEEDS_FORM_KEY';

const MOST_IN_EXCERPT = 2000;
const MOST_OPTIONS = 16;
const MOST_IN_OPTION = 200;
/** The details that say best what a tool works on, best first. */
const TELLING_DETAILS = ['file_path', 'path', 'url', 'applies to', 'prompt', 'description'];

export function dialogIdOf(record: Pick<DialogRecord, 'host' | 'sessionId' | 'since' | 'nonce' | 'content'>): string {
  const { host, sessionId, since, nonce, content } = record;
  return `d-${sha256(canonical([host, sessionId, since, nonce, content])).slice(0, 24)}`;
}

/** Whether the client took an answer of ours. */
export function wasTaken(outcome: DialogOutcome | null | undefined): boolean {
  return outcome?.by === 'inbox' || outcome?.by === 'rule';
}

/** What an agent adds to a command, and which changes nothing of what runs. */
const ASIDES = ['description', 'timeout'];

/**
 * The same for identical permissions of one project, in any of its checkouts. A plain command is the same in any client.
 * A mask hides whether two values are one.
 */
export function groupOf(content: DialogContent): string | undefined {
  const { type, tool, cwd, project, checkout, command, rulesApply, files, details = [], masked, tooLarge } = content;
  if (type !== 'permission' || !project || !checkout || masked || tooLarge) return undefined;
  const folder = isWithin(cwd, checkout.root) ? `.${cwd.slice(checkout.root.length)}` : cwd;
  const isAside = (name: string): boolean => command !== undefined && rulesApply !== 'tool' && ASIDES.includes(name);
  const more = rulesApply === 'command' ? [] : [tool, rulesApply, files, details.filter(({ name }) => !isAside(name))];
  return sha256(canonical([projectKey(project), hostedRemotes(checkout)[0], folder, command, more])).slice(0, 24);
}

/** Without a remote, only a checkout's place on its own host tells it from another project of the same name. */
export function groupWithOriginOf(content: DialogContent): string | undefined {
  const [group, { checkout }] = [groupOf(content), content];
  if (!group || !checkout || hostedRemotes(checkout).length > 0) return group;
  return `${group}-${sha256(checkout.repository ?? checkout.root).slice(0, 12)}`;
}

export function isTooLarge({ task: _task, said: _said, ...content }: DialogContent): boolean {
  return Buffer.byteLength(canonical(content)) > LIMITS.dialogBytes;
}

/** Each mask in a stored dialog, once. */
export function masksIn(content: DialogContent): string[] {
  return [...new Set(JSON.stringify(content).match(/\[masked [\da-f]+\]/g))];
}

export function isPlanMissing({ type, plan = '', tooLarge }: DialogContent): boolean {
  return type === 'plan' && !tooLarge && trimmed(plan) === '';
}

export function dialogTitle({ type, tool, server }: Pick<DialogContent, 'type' | 'tool' | 'server'>): string {
  if (server !== undefined) return `The MCP server "${server}" asks`;
  return { permission: `Allow ${tool || 'a tool'}?`, form: 'The agent asks', plan: 'Approve the plan?' }[type] ?? type;
}

/** What it is about: a command, files, questions or a plan. */
export function subjectOf(content: DialogContent): string {
  const { command, files = [], plan, questions, details = [], start, server, message, url } = content;
  if (isPlanMissing(content)) return PLAN_MISSING;
  const telling = TELLING_DETAILS.map((name) => details.find((detail) => detail.name === name)).find(Boolean);
  const paths = files.length > 0 ? files.map(({ path }) => path).join(', ') : undefined;
  const asked = questions?.map(({ question }) => question).join('\n');
  if (message !== undefined) return [`${server}:`, message || asked, url].filter(Boolean).join(' ');
  return start ?? asked ?? plan ?? command ?? paths ?? (telling ?? details[0])?.value ?? '';
}

/** What a session's record and its row say of a dialog. */
export function excerptOf(content: DialogContent): Pick<Dialog, 'type' | 'text' | 'options' | 'isPlan'> {
  const { type, questions = [] } = content;
  const lead = type === 'form' ? '' : dialogTitle(content) + (type === 'plan' ? '\n' : ' ');
  const labels = questions.flatMap(({ options }) => options).map(({ label }) => cut(trimmed(label), MOST_IN_OPTION));
  return {
    type: type === 'form' ? 'form' : 'dialog',
    text: cut(trimmed(lead + subjectOf(content)), MOST_IN_EXCERPT),
    options: labels.length > MOST_OPTIONS ? [...labels.slice(0, MOST_OPTIONS - 1), '…'] : labels,
    isPlan: type === 'plan' || undefined,
  };
}

/** A dialog that is too large to store keeps only its start. `masked` hides the credentials in that. */
export function startOf(content: DialogContent, masked: (content: DialogContent) => DialogContent): DialogContent {
  const { type, tool, cwd, project, server, task, said } = content;
  // Masked before the last cut, which could split a credential and so hide it from the scan.
  const command = cut(subjectOf(content), LIMITS.dialogBytes);
  const about = {
    type,
    tool: cut(tool, 200),
    cwd: cut(cwd, 4096),
    project,
    ...(server && { server: cut(server, 200) }),
  };
  const { command: start = '', ...shown } = masked({ ...about, command, task, said });
  return { ...shown, masked: undefined, start: cut(start, MOST_IN_EXCERPT), tooLarge: true };
}
