import { expect, test } from 'vitest';
import { mcpIn } from '../../support/mcp';
import { anAsk, sandbox } from '../../support/sandbox';

const text = JSON.stringify;

test('lists and objects are taken as JSON text at any depth, and text stays text', async () => {
  const box = sandbox();
  const mcp = await mcpIn(box);
  box.write('db.ts', 'size = [10]\n');
  const evidence = text({ files: text([text({ path: 'db.ts', old: '[10]', new: '[20]' })]) });
  const ask = anAsk({ kind: 'edit' });
  const need = await mcp.ok('needs_add', { ...ask, options: text(ask.options.map((each) => text(each))), evidence });
  expect(need.options).toMatchObject(ask.options);
  expect(need.evidence.files[0].diff).toContain('+size = [20]');
  const states = text(text([{ name: 'Review', description: '["a"]' }]));
  expect((await mcp.ok('needs_substates', { action: 'set', states })).states[0].description).toBe('["a"]');
});

test('a refusal advises arguments, never flags or YAML', async () => {
  const mcp = await mcpIn(sandbox());
  const broken = await mcp.refusal('needs_add', anAsk({ options: '[{"key":', evidence: 'none', why: {} }));
  for (const advice of ['JSON array', 'JSON object']) expect(broken).toContain(advice);
  const others = [{}, { kind: 'edit', title: 'Go?', level: 'optional' }, anAsk({ evidence: {}, decideBy: '1s' })];
  const refusals = [broken, ...(await Promise.all(others.map((ask) => mcp.refusal('needs_add', ask))))];
  expect(refusals.join('\n')).not.toMatch(/--[a-z]|YAML|"- "|key: value|\| block/);
});
