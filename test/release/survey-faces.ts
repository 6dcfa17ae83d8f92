// Reads the routes, the MCP tools and the library from the built program.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { mcpIn } from '../support/mcp';
import { ROOT } from '../support/sandbox';
import { serveIn } from '../support/web';
import { withFrozenStore } from './frozen-store';
import { enumsIn } from './surface-list';
import { anEdit } from './survey-cli';

const BOARD_REQUESTS = [
  { action: 'put', board: 'main', key: 'a', value: 'b', about: 'c', whose: 'both' },
  { action: 'push', key: 'a', value: 'd' },
  { action: 'get', key: 'a', or: 'e' },
  { action: 'held', key: 'a' },
  { action: 'pop', key: 'a' },
  { action: 'move', key: 'a', to: 'z' },
  { action: 'drop', key: 'z' },
  { action: 'items' },
];

/** The route, a path that takes it, and a body. A field that a route no longer takes fails the call. */
const CALLS = [
  ['GET /v1/info'],
  ['GET /v1/status'],
  ['GET /v1/needs', '/v1/needs?all=true'],
  ['GET /v1/needs/:id', '/v1/needs/0286'],
  ['GET /v1/substates'],
  ['GET /v1/board', '/v1/board?board=main'],
  ['POST /v1/needs/:id/hold', '/v1/needs/b795/hold', { note: 'Later.', digest: '9b06719a1f8ba0581c653163' }],
  ['POST /v1/needs/:id/rule', '/v1/needs/b795/rule', { key: 'y', note: 'Go.', digest: '9b06719a1f8ba0581c653163' }],
  ['POST /v1/needs/:id/rule', '/v1/needs/2528/rule', { done: true, change: true }],
  [
    'POST /v1/sessions/:id/dismiss',
    '/v1/sessions/claude-asks/dismiss',
    { host: 'desk', since: '2025-03-03T09:54:58.000Z' },
  ],
  ['POST /v1/substates', '/v1/substates', { action: 'order', ids: ['act'], ifRevision: 2 }],
  ...BOARD_REQUESTS.map((body) => ['POST /v1/board', '/v1/board', body]),
];
const WITHOUT_JSON = ['GET /', 'GET /v1/events', 'ALL /mcp'];

export async function surveyRoutes(surface) {
  const box = withFrozenStore({ install: surface.install });
  const { call, readToken, origin, token } = await serveIn(box);
  for (const [route, path = route.split(' ')[1], body] of CALLS) {
    const { status, json, text } = await call(path, { body });
    expect(status, `${route}: ${text}`).toBe(200);
    surface.addKeys('http', `${route} takes`, body);
    surface.addKeys('http', `${route} gives`, json);
  }
  const failures = {
    'no token': call('/v1/info', { as: '' }),
    'a write with the read-only token': call('/v1/board', { as: readToken, body: BOARD_REQUESTS[0] }),
    'an unknown id': call('/v1/needs/ffff'),
    'an unknown key': call('/v1/needs/aaaa/rule', { body: { key: 'x' } }),
    'a changed digest': call('/v1/needs/aaaa/rule', { body: { key: 'y', digest: 'old' } }),
  };
  for (const [name, reply] of Object.entries(failures)) {
    const { status, json } = await reply;
    surface.add('http', `failure: ${name}`, [`status ${status}`, `code ${json.error.code}`]);
  }
  const stream = await fetch(`${origin}/v1/events`, { headers: { authorization: `Bearer ${token}` } });
  let said = '';
  for await (const text of stream.body.pipeThrough(new TextDecoderStream())) {
    said += text;
    if (said.split('\n\n').length > 2) break;
  }
  surface.add('http', 'GET /v1/events says', said.match(/(?<=^event: ).*/gm));

  // A bundle does not show its table, so that comes from the source. Middleware and the page's files are no promise.
  const sources = ['site.ts', 'main.ts'].map((file) => join(surface.install, 'src/faces/web', file));
  const { site } = await import(sources.find(existsSync));
  const table = site(undefined, {}, { hosts: () => [] }).routes.map(({ method, path }) => `${method} ${path}`);
  const routes = table.filter((route) => !/[*.]/.test(route));
  surface.add('http', 'routes', routes);
  const uncalled = routes.filter((route) => !CALLS.some(([name]) => name === route) && !WITHOUT_JSON.includes(route));
  surface.uncalled.push(...uncalled);
}

export async function surveyMcp(surface) {
  const box = withFrozenStore({ install: surface.install });
  box.configure({ agentsMayRule: ['choice'] });
  const { tools, ok } = await mcpIn(box, { session: 's1' });
  const names = tools.map(({ name }) => name);
  surface.add('mcp', 'tools', names);
  for (const { name, inputSchema } of tools) surface.addFields('mcp', `${name} takes`, inputSchema);
  // The other faces give the same objects, so these are their words too.
  for (const [key, words] of tools.flatMap(({ outputSchema }) => enumsIn(outputSchema)))
    surface.add('words', key, words);
  const call = async (name, args) => {
    const result = await ok(name, args);
    surface.addKeys('mcp', `${name} gives`, result);
    return result;
  };
  await call('needs_status');
  await call('needs_list', { all: true });
  await call('needs_show', { id: '0286' });
  await call('needs_rule', { id: 'aaaa', key: 'y' });
  await call('needs_wait', { id: '0286' });
  await call('needs_withdraw', { id: (await call('needs_add', anEdit(box))).id });
  await call('needs_substates');
  for (const request of BOARD_REQUESTS) await call('needs_board', request);
  const uncalled = names.filter((name) => !surface.sections.mcp[`${name} gives`]);
  surface.uncalled.push(...uncalled);
}

export async function surveyLibrary(surface) {
  const box = withFrozenStore({ install: surface.install });
  const script = join(ROOT, 'test/release/library.cjs');
  const ran = await box.start([JSON.stringify(anEdit(box)), surface.install], { script }).done;
  expect(ran.status, ran.stderr).toBe(0);
  for (const [place, names] of Object.entries(ran.json.members)) surface.add('library', place, names);
  for (const [call, result] of Object.entries(ran.json.results)) surface.addKeys('library', `${call} gives`, result);
  const { bin, exports } = JSON.parse(readFileSync(join(surface.install, 'package.json'), 'utf8'));
  surface.add('library', 'entry points', Object.keys(exports));
  surface.add('commands', 'programs', Object.keys(bin));
}
