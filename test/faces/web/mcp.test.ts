import { expect, test } from 'vitest';
import { mcpIn, mcpOver } from '../../support/mcp';
import { anAsk, sandbox } from '../../support/sandbox';
import { serveIn } from '../../support/web';

test('/mcp has the tools of stdio, and a wait wakes on a ruling from the page', async () => {
  const box = sandbox();
  const server = await serveIn(box);
  const mcp = await mcpOver(server);
  expect(mcp.tools).toEqual((await mcpIn(box)).tools);
  const { id } = await mcp.ok('needs_add', anAsk());
  expect((await mcp.ok('needs_wait', { id, timeoutSeconds: 0 })).outcome).toBe('pending');
  const waiting = mcp.ok('needs_wait', { id });
  await server.call(`/v1/needs/${id}/rule`, { body: { key: 'n' } });
  expect(await waiting).toMatchObject({ outcome: 'ruled', ruling: { key: 'n', by: 'person' } });
  const other = await mcp.ok('needs_add', anAsk({ title: 'Another?' }));
  expect((await mcp.ok('needs_withdraw', { id: other.id })).status).toBe('withdrawn');
  expect(await mcp.refusal('needs_add', anAsk({ evidence: {} }))).toContain('Mend:');
});

test("the caller is an agent, with the person's token too", async () => {
  const box = sandbox();
  const { id } = box.add();
  box.ok(['board', 'put', 'mine', 'Keep off', '--whose', 'user']);
  const mcp = await mcpOver(await serveIn(box));
  expect(await mcp.refusal('needs_rule', { id, key: 'y' })).toMatch(/agent/i);
  expect(await mcp.refusal('needs_withdraw', { id })).toMatch(/withdraw/i);
  expect(await mcp.refusal('needs_board', { action: 'put', key: 'mine', value: 'Taken' })).toMatch(/user/);
  box.configure({ agentsMayRule: ['choice'] });
  expect(await mcp.refusal('needs_rule', { id, key: 'y' })).toMatch(/no session id/);
});

test('the read-only token reads through every tool that can', async () => {
  const box = sandbox();
  const { id } = box.add();
  const server = await serveIn(box);
  const mcp = await mcpOver(server, server.readToken);
  expect(await mcp.ok('needs_status')).toEqual(box.json(['status']));
  expect((await mcp.ok('needs_list')).needs).toHaveLength(1);
  expect((await mcp.ok('needs_show', { id })).id).toBe(id);
  expect(await mcp.ok('needs_board')).toMatchObject({ items: [] });
  expect((await mcp.ok('needs_substates')).states).toEqual([]);
  await expect(mcp.ok('needs_substates', { action: 'preset' })).rejects.toThrow(/read-only/);
});

test('a wait whose client has gone does not mark the ruling as seen', async () => {
  const box = sandbox();
  const server = await serveIn(box);
  const mcp = await mcpOver(server);
  const { id } = await mcp.ok('needs_add', anAsk());
  const abandoned = mcp.ok('needs_wait', { id }).catch(() => 'gone');
  await mcp.ok('needs_wait', { id, timeoutSeconds: 0.3 });
  await mcp.close();
  expect(await abandoned).toBe('gone');
  const later = await mcpOver(server);
  const other = await later.ok('needs_add', anAsk({ title: 'Another?' }));
  box.ok(['rule', id, 'y']);
  await later.ok('needs_wait', { id: other.id, timeoutSeconds: 1.5 });
  expect(box.json(['show', id]).seen).toBe(false);
});
