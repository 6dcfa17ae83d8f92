// The keys of what 1.1 added. Flags, routes, tools and exports are found by the first survey, whichever release has them.
import { expect } from 'vitest';
import { bash } from '../../dialogs/waiting';
import { mcpIn } from '../../support/mcp';
import { serveIn } from '../../support/web';
import { tellStory } from './story';

async function surveyRoutes(surface, { box, ask }) {
  const { call } = await serveIn(box);
  const use = async (route, id = '', body = undefined) => {
    const { status, json, text } = await call(route.replace(':id', id), { body });
    expect(status, `${route}: ${text}`).toBe(200);
    const place = `${body ? 'POST' : 'GET'} ${route}`;
    surface.addKeys('http', `${place} takes`, body);
    surface.addKeys('http', `${place} gives`, json);
    return json;
  };
  const { id, digest } = box.add({ title: 'Rule from the page?' });
  await use('/v1/needs/:id/comment', id, { text: 'Why?' });
  await use('/v1/needs/:id/snooze', id, { until: '1h', tz: 'UTC', digest });
  await use('/v1/needs/rule-recommended', '', { needs: [{ id, digest, note: 'Fine.' }] });
  await use('/v1/history');
  await use('/v1/history/seen', '', { ids: [id] });
  const dialog = await ask(bash('make test'));
  await use('/v1/dialogs/:id', dialog.id);
  await use('/v1/dialogs/:id/answer', dialog.id, { decision: 'deny', note: 'Later.' });
  await use('/v1/sessions/:id', 's2');
  await use('/v1/sessions/:id/snooze', 's2', { host: box.host, clear: true });
  const reply = await use('/v1/sessions/:id/reply', 's2', { host: box.host, text: 'Cursors.' });
  await use('/v1/replies/:id/clear', reply.id, {});
  await use('/v1/away', '', { away: false });
  await use('/v1/away');
}

async function surveyTools(surface, box) {
  const { ok } = await mcpIn(box, { session: 's1' });
  const { id } = box.add({ title: 'Ask over MCP?' });
  const calls = {
    needs_comment: { id, text: 'More.' },
    needs_amend: { id, title: 'Asked over MCP?' },
    needs_history: {},
  };
  for (const [name, args] of Object.entries(calls)) surface.addKeys('mcp', `${name} gives`, await ok(name, args));
}

/** `keepStore` is given the store as the commands left it. */
export async function surveyAdditions(surface, keepStore) {
  const desk = await tellStory((name, json) => surface.addKeys('json', `needs ${name}`, json, ['details']));
  keepStore?.(desk.box.store);
  await surveyRoutes(surface, desk);
  await surveyTools(surface, desk.box);
  for (const event of desk.box.json(['events']).events) surface.addKeys('events', event.type, event);
}
