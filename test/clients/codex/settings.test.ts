import { parse } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { permissionFlags } from '../../../src/clients/codex/transcript';
import { machine } from '../../faces/cli/machine-setup';
import { agentIn } from '../../faces/hook/agent';
import * as e from '../../faces/hook/events';

const CONFIG = '.codex/config.toml';

function configured(text) {
  const box = machine();
  box.write(box.at(CONFIG), text.replaceAll('STORE', box.store));
  return box;
}

const checksOf = (box, name) => box.run(['doctor', '--json']).json.checks.filter((check) => check.name === name);

test('set-up adds SubagentStop after the hooks that are there, and doctor asks for it', () => {
  const box = configured('');
  box.ok(['setup', 'codex']);
  const theirs = { hooks: [{ type: 'command', command: 'true' }] };
  const { SubagentStop: ours, ...earlier } = box.settings('.codex/hooks.json').hooks;
  box.write(box.at('.codex/hooks.json'), JSON.stringify({ hooks: { ...earlier, SubagentStop: [theirs] } }));
  expect(checksOf(box, 'codex.hooks').map(({ status }) => status)).toEqual(['broken']);
  box.ok(['setup', 'codex']);
  expect(box.settings('.codex/hooks.json').hooks).toEqual({ ...earlier, SubagentStop: [theirs, ...ours] });
});

describe('under a permission profile', () => {
  const MINE = 'default_permissions = "mine"\n\n[permissions.mine]\nextends = ":workspace"\n';

  test('set-up adds a rule to it, once, and takes it out again', () => {
    const box = configured(MINE);
    for (const _ of [1, 2]) box.ok(['setup', 'codex']);
    expect(parse(box.read(box.at(CONFIG))).permissions.mine.filesystem).toEqual({ [box.store]: 'write' });
    expect(checksOf(box, 'codex.sandbox')).toMatchObject([{ status: 'ok' }]);
    box.ok(['setup', 'codex', '--remove']);
    expect(box.read(box.at(CONFIG))).toBe(MINE);
  });

  test('doctor sees a profile that was chosen after set-up', () => {
    const box = configured('');
    box.ok(['setup', 'codex']);
    box.write(box.at(CONFIG), `${MINE}\n${box.read(box.at(CONFIG))}`);
    const mend = expect.stringContaining('needs setup codex');
    expect(checksOf(box, 'codex.sandbox')).toMatchObject([{ status: 'broken', mend }]);
  });

  test.each([
    ['default_permissions = ":workspace"\n', 'broken'],
    ['default_permissions = ":danger-full-access"\n', 'ok'],
    [`${MINE}filesystem = { "STORE" = "write" }\n`, 'ok'],
    [`${MINE}filesystem = { ":root" = "write", "STORE" = "deny" }\n`, 'broken'],
    [`${MINE}workspace_roots = { "STORE" = true }\n`, 'ok'],
    [`${MINE.replace(':workspace', 'base')}\n[permissions.base.filesystem]\n"STORE/.." = "write"\n`, 'ok'],
  ])("the person's own rules are left alone: %j is %s", (text, status) => {
    const box = configured(text);
    const before = box.read(box.at(CONFIG));
    expect(box.ok(['setup', 'codex']).stdout.includes('does not let Codex write')).toBe(status === 'broken');
    expect(parse(box.read(box.at(CONFIG))).permissions).toEqual(parse(before).permissions);
    expect(checksOf(box, 'codex.sandbox')).toMatchObject([{ status }]);
    box.ok(['setup', 'codex', '--remove']);
    expect(box.read(box.at(CONFIG))).toBe(before);
  });
});

const AUTO = 'approvals_reviewer = "auto_review"\n';
const turn = (approvals_reviewer, turn_id = 't1') => ({ turn_id, approvals_reviewer, approval_policy: 'on-request' });

test.each([
  [AUTO, undefined, 'working'],
  [`${AUTO}approval_policy = "untrusted"\n`, undefined, 'needs-you'],
  [`${AUTO}= 1`, undefined, 'needs-you'],
  [AUTO, turn('user'), 'needs-you'],
  ['', turn('auto_review'), 'working'],
  ['', turn('auto_review', 'earlier'), 'needs-you'],
])('with the config %j and the turn %j, a request shows as %s', (config, context, mark) => {
  const box = configured(config);
  const said = { type: 'response_item', payload: { text: JSON.stringify({ type: 'turn_context' }) } };
  const entries = context ? [{ type: 'turn_context', payload: context }, said] : [];
  const transcript_path = box.write(
    box.at('rollout.jsonl'),
    entries.map((each) => `${JSON.stringify(each)}\n`).join(''),
  );
  const agent = agentIn(box, 's1', { client: 'codex' });
  agent.send({ ...e.permission(), turn_id: 't1', transcript_path });
  expect(agent.row().mark).toBe(mark);
});

test.each([
  ['read-only', 'on-request', '--sandbox read-only --ask-for-approval on-request'],
  ['danger-full-access', 'never', '--sandbox workspace-write --ask-for-approval never'],
  ['workspace-write', 'untrusted', '--sandbox workspace-write'],
])('a turn with the sandbox %s and the approvals %s is resumed with %s', (type, approval_policy, flags) => {
  const box = machine();
  const turnContext = { type: 'turn_context', payload: { sandbox_policy: { type }, approval_policy } };
  const transcript = box.write(box.at('rollout.jsonl'), `${JSON.stringify(turnContext)}\n`);
  expect(permissionFlags(transcript).join(' ')).toBe(flags);
});
