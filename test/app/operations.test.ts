// One entry in the table of operations is all that a route, a library method and an MCP tool need.
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod/mini';
import { commentOnNeed } from '../../src/app/needs/rule';
import { allOperations, OPERATIONS, performCall } from '../../src/app/operations/table';
import { handOutTokens } from '../../src/app/serve/access';
import { openContext } from '../../src/app/startup/open-context';
import { site } from '../../src/faces/web/main';
import { openStore } from '../../src/index';
import { connected } from '../support/mcp';
import { sandbox } from '../support/sandbox';

const perform = (context, operation, input) => performCall(context, { operation, input });
const NUDGE = {
  input: z.strictObject({ id: z.string(), times: z.number() }),
  route: { at: 'POST /needs/:id/nudge-asker' },
  run: (context, { id, times }) => ({ said: commentOnNeed(context, id, '?'.repeat(times)).comments.at(-1).text }),
};
const TOOL = {
  name: 'needs_nudge',
  title: 'Nudge',
  description: 'Comments with question marks.',
  output: z.looseObject({ said: z.string() }),
  effect: { destructive: false, idempotent: false },
};

/** Adds `entry` to the table as `needs.nudgeAsker`, and then makes the faces, in this process. */
function facesWith(entry) {
  OPERATIONS.needs.nudgeAsker = entry;
  const box = sandbox();
  const { id } = box.add();
  const realEnvironment = process.env;
  process.env = box.env;
  const cwd = vi.spyOn(process, 'cwd').mockReturnValue(box.project);
  onTestFinished(() => {
    delete OPERATIONS.needs.nudgeAsker;
    process.env = realEnvironment;
    cwd.mockRestore();
  });
  const contextOf = (session) => openContext(box.optionsFor({ session }));
  const tokens = handOutTokens(contextOf(), false);
  const requester = (session, token) => {
    const server = site(() => contextOf(session), box.env, { hosts: () => ['localhost'] });
    return (url, init = {}) => {
      const headers = {
        ...Object.fromEntries(new Headers(init.headers)),
        host: 'localhost',
        authorization: `Bearer ${token}`,
      };
      return server.request(url, { ...init, headers });
    };
  };
  const post = (body, token = tokens.token) =>
    requester(undefined, token)(`/v1/needs/${id}/nudge-asker`, { method: 'POST', body: JSON.stringify(body) });
  const mcp = () =>
    connected(
      new StreamableHTTPClientTransport(new URL('http://localhost/mcp'), { fetch: requester('s1', tokens.token) }),
    );
  const comments = () => box.json(['show', id]).comments.map(({ by, text }) => `${by}: ${text}`);
  return { id, contextOf, tokens, requester, post, mcp, comments, store: openStore() };
}

test('one new entry is a route, a library method and an MCP tool', async () => {
  const { id, contextOf, post, mcp, comments, store } = facesWith({ ...NUDGE, tool: () => TOOL });
  expect(perform(contextOf(), 'needs.nudgeAsker', { id, times: 1 })).toEqual({ said: '?' });
  expect(await (await post({ times: 2 })).json()).toEqual({ said: '??' });
  expect(store.needs.nudgeAsker(id, { times: 3 })).toEqual({ said: '???' });
  expect(await (await mcp()).ok('needs_nudge', { id, times: 4 })).toEqual({ said: '????' });
  expect(comments()).toEqual(['person: ?', 'person: ??', 'person: ???', 'agent: ????']);
});

test('every face checks the input of a new entry, and the read-only token cannot call it', async () => {
  const { id, contextOf, tokens, post, mcp, comments, store } = facesWith({ ...NUDGE, tool: () => TOOL });
  expect(() => perform(contextOf(), 'needs.nudgeAsker', { id })).toThrow('The arguments are not valid.');
  expect((await post({ times: 'many' })).status).toBe(400);
  expect((await post({ times: 1, id: 'another' })).status).toBe(400);
  expect((await post({ times: 1 }, tokens.readToken)).status).toBe(403);
  expect(() => store.needs.nudgeAsker(id, { tims: 1 })).toThrow('"tims" is not an option.');
  expect(await (await mcp()).refusal('needs_nudge', { id })).toContain('times');
  expect(comments()).toEqual([]);
});

test("an entry that is the person's refuses an agent and the read-only token, and is no tool", async () => {
  const route = { at: 'GET /needs/:id/nudge', takes: z.strictObject({ times: z.number() }) };
  const { id, contextOf, tokens, requester, mcp, comments } = facesWith({ ...NUDGE, who: { person: 'nudge' }, route });
  expect(() => perform(contextOf('s1'), 'needs.nudgeAsker', { id, times: 1 })).toThrow('Only the person may nudge.');
  expect((await requester(undefined, tokens.readToken)(`/v1/needs/${id}/nudge?times=1`)).status).toBe(403);
  expect((await mcp()).tools.map(({ name }) => name)).not.toContain('needs_nudge');
  expect(comments()).toEqual([]);
  expect((await requester(undefined, tokens.token)(`/v1/needs/${id}/nudge?times=1`)).status).toBe(200);
});

test("no operation that is only the person's declares a tool", () => {
  expect(allOperations().filter(({ who, tool }) => who && tool)).toEqual([]);
});

test('an entry that names no route is not served', async () => {
  const { post, comments } = facesWith({ ...NUDGE, route: undefined });
  expect((await post({ times: 1 })).status).toBe(404);
  expect(comments()).toEqual([]);
});
