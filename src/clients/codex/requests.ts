import { basename } from 'node:path';
import type { DialogAnswer, DialogContent } from '../../../schemas/dialog';
import { type Heading, renderHeading } from '../../domain/evidence/render';
import { same } from '../../domain/hash';
import { mappingIn, mappingsIn, textIn } from '../../domain/shape/values';
import { shellWord } from '../../domain/text/shell-words';
import type { Payload } from '../client';
import { changeOf, detailsOf, type FileChange, fileWith, questionsIn } from '../common/dialog-content';
import { elicitationResult, readElicitation } from '../common/elicitation';
import { MCP_FORM } from '../common/hook-protocol';
import { staysInSandbox } from './transcript';

// The daemon's requests that we can answer: what each asks, and the response that a person's answer comes to.

/** With `whyNot`, it is only shown. */
export type Asks = Partial<DialogContent> & { whyNot?: string | undefined };

export interface RequestKind {
  method: string;
  /** Its response has a place for the person's note. */
  takesNote?: boolean;
  /** Its response can end the turn too. */
  endsTurn?: boolean;
  /** What the request asks; nothing where it is not the one that the hook's event announced. `item` is its tool call. */
  read(params: Payload, event: Payload, item: Payload): Asks | undefined;
  response(params: Payload, answer: DialogAnswer, content: DialogContent): object;
}

const BOOKKEEPING = ['threadId', 'turnId', 'itemId', 'approvalId', 'startedAtMs', 'availableDecisions'];
const USUAL: Payload = { kind: 'command', environmentId: 'local' };

/** Every parameter that is not shown in another way, so that one which a later Codex adds is not allowed unseen. */
function otherDetails(params: Payload, shown: string[]): DialogContent['details'] {
  const telling = Object.entries(params).filter(([name, value]) => value !== null && value !== USUAL[name]);
  return detailsOf(Object.fromEntries(telling), [...BOOKKEEPING, ...shown]);
}

/** The decision that grants more than this one call, as the pane would offer it, and what it grants. */
function lastingDecision({ availableDecisions }: Payload): { decision: unknown; grants: string } | undefined {
  for (const decision of Array.isArray(availableDecisions) ? availableDecisions : []) {
    const start = mappingIn(mappingIn(decision).acceptWithExecpolicyAmendment).execpolicy_amendment;
    if (Array.isArray(start)) {
      const words = start.map((word) => shellWord(textIn(word))).join(' ');
      const grants = `Run every command that starts with \`${words}\` outside the sandbox, in every project`;
      return { decision, grants };
    }
    if (decision === 'acceptForSession')
      return { decision, grants: 'Run this command again unasked, for this session' };
  }
  return undefined;
}

/** The daemon gives the shell's whole command line, as `/bin/bash -lc 'SCRIPT'`, and the hook gives the script. */
function shellAround(line: string, script: string): string | undefined {
  const [, shell, quoted = ''] = /^(\S+ -l?c) (.*)$/s.exec(line) ?? [];
  const unquoted = quoted.replace(
    /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/gs,
    (_, single, double, escaped) => single ?? escaped ?? double.replace(/\\(["\\$`])/g, '$1'),
  );
  return unquoted === script ? shell : undefined;
}

/** Any other reason, such as a retry after the sandbox has refused, is for the person. */
const PLAIN_DETAILS: Record<string, RegExp> = { shell: /\/(ba|z)?sh -l?c$/, reason: /^`.*` requires approval/s };

const command: RequestKind = {
  method: 'item/commandExecution/requestApproval',
  endsTurn: true,
  read(params, event) {
    const script = textIn(mappingIn(event.tool_input).command);
    const shell = shellAround(textIn(params.command), script);
    if (!shell && params.command !== script) return undefined;
    const shown = ['command', 'cwd', 'commandActions', 'proposedExecpolicyAmendment'];
    const details = otherDetails({ ...params, shell: shell ?? null }, shown);
    const isPlain = details?.every(({ name, value }) => PLAIN_DETAILS[name]?.test(value));
    return {
      cwd: textIn(params.cwd) || textIn(event.cwd),
      command: script,
      details,
      rulesApply: isPlain && staysInSandbox(event, params.itemId) ? 'command' : undefined,
      always: [lastingDecision(params)?.grants ?? []].flat(),
    };
  },
  response(params, { decision, always, stop }) {
    if (decision === 'deny') return { decision: stop ? 'cancel' : 'decline' };
    return { decision: (always && lastingDecision(params)?.decision) || 'accept' };
  },
};

/** For a file that is added or deleted, the daemon's `diff` is the file's text. */
function fileChangeOf(cwd: string, change: Payload): FileChange {
  const [path, text, { type, move_path }] = [textIn(change.path), textIn(change.diff), mappingIn(change.kind)];
  const diffOf = (action: Heading['action'], hunks: string, to = path): FileChange => {
    const renamedFrom = to === path ? undefined : path;
    return fileWith(cwd, path, renderHeading({ path: to, action, renamedFrom, executable: undefined }) + hunks);
  };
  if (type === 'add') return diffOf('create', changeOf('/', path, '', text).diff);
  if (type === 'delete') return diffOf('delete', changeOf('/', path, text, '').diff);
  return diffOf('change', text, textIn(move_path) || path);
}

const fileChange: RequestKind = {
  method: 'item/fileChange/requestApproval',
  endsTurn: true,
  read(params, event, item) {
    const files = mappingsIn(item.changes).map((change) => fileChangeOf(textIn(event.cwd), change));
    const patch = textIn(mappingIn(event.tool_input).command);
    if (files.length === 0 || !files.every(({ path }) => patch.includes(basename(path)))) return undefined;
    const more = params.grantRoot ? `, and all under ${params.grantRoot},` : '';
    const always = [`Change these files${more} again unasked, for this session`];
    return { files, details: otherDetails(params, []), always };
  },
  response: (_, { decision, always, stop }) => ({
    decision: stop ? 'cancel' : decision === 'deny' ? 'decline' : always ? 'acceptForSession' : 'accept',
  }),
};

const form: RequestKind = {
  method: 'item/tool/requestUserInput',
  takesNote: true,
  read({ itemId, questions }, event) {
    const isAnother = event.tool_use_id !== undefined && itemId !== event.tool_use_id;
    // An answer is stored and synced, so a secret must be typed in the pane.
    if (isAnother || mappingsIn(questions).some(({ isSecret }) => isSecret)) return undefined;
    return { questions: questionsIn(questions) };
  },
  response({ questions }, { picks, note }) {
    // With no answers at all, the model is told to go on as it thinks best.
    const said = picks ? note : `I decline to answer. ${note}`.trim();
    const answers = mappingsIn(questions).map(({ id }, at) => [
      id,
      { answers: [...(picks?.[at] ?? []), ...(said && (at === 0 || !picks) ? [`user_note: ${said}`] : [])] },
    ]);
    return { answers: Object.fromEntries(answers) };
  },
};

/** Codex asks for its own approvals in the shape of an MCP form, and marks them so. */
function approvalKindOf({ _meta }: Payload): unknown {
  return mappingIn(_meta).codex_approval_kind;
}

const mcpForm: RequestKind = {
  method: 'mcpServer/elicitation/request',
  read(params, event) {
    if (approvalKindOf(params) === 'mcp_tool_call') return undefined;
    const { content, whyNot } = readElicitation(textIn(params.serverName), params, textIn(event.cwd));
    return { ...content, whyNot: approvalKindOf(params) ? 'it grants more than its fields show' : whyNot };
  },
  response: (_, answer, content) => elicitationResult(content, answer),
};

/** Following it tells us when it ends, and so when a form of the same call has taken its place. */
const mcpCall: RequestKind = {
  method: mcpForm.method,
  read(params, { tool_name, tool_input }) {
    const tool = /to run tool "(.*)"\?$/s.exec(textIn(params.message))?.[1];
    const plain = (name: unknown): string => textIn(name).replace(/\W/g, '_');
    const isItsCall = plain(tool_name) === plain(`mcp__${params.serverName}__${tool}`);
    const input = mappingIn(mappingIn(params._meta).tool_params);
    if (approvalKindOf(params) !== 'mcp_tool_call' || !isItsCall || !same(input, tool_input ?? {})) return undefined;
    return { details: detailsOf(input), rulesApply: 'tool' };
  },
  response: (_, { decision }) => ({ action: decision === 'allow' ? 'accept' : 'decline' }),
};

const BY_TOOL = new Map([
  ['Bash', command],
  ['apply_patch', fileChange],
  ['request_user_input', form],
  [MCP_FORM, mcpForm],
]);

/** By the tool that the hook's event names. */
export function requestKindOf(tool: string): RequestKind | undefined {
  return tool.startsWith('mcp__') ? mcpCall : BY_TOOL.get(tool);
}
