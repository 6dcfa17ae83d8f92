import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { heldItem, openBoard } from '../../src/app/board/read';
import { moveLine, popEntry, pushEntry, putLine } from '../../src/app/board/write';
import { mcpIn, mcpOver } from '../support/mcp';
import { pausedBefore, preloading, stoppedAtStep } from '../support/records';
import { replica } from '../support/replica';
import { sandbox, TO_ITS_END, until, which } from '../support/sandbox';
import { serveIn } from '../support/web';

const POP = ['board', 'pop', 'todo'];
/** More than a pipe holds. */
const LONG = 'x'.repeat(100_000);

function queue(text = 'one\ntwo') {
  const box = sandbox();
  const board = openBoard(replica(box, box.host, Date.now, box.store).person);
  putLine(board, 'todo', text);
  const leases = () => fs.readdirSync(join(box.store, 'locks')).filter((name) => name.startsWith('.pop-'));
  const runInto = (stdout, args, input = '') =>
    spawnSync(process.execPath, [box.needs, ...args], {
      ...box.optionsFor(),
      ...TO_ITS_END,
      input,
      stdio: ['pipe', stdout, 'pipe'],
    });
  return { box, board, leases, runInto, value: (key = 'todo') => heldItem(board, key).value };
}

function opened(path, flags) {
  const descriptor = fs.openSync(path, flags);
  onTestFinished(() => fs.closeSync(descriptor));
  return descriptor;
}

/** The writing end of a pipe, and a function that closes its only reader. */
function pipeIn(box) {
  const path = join(box.home, 'pipe');
  spawnSync(which('mkfifo'), [path]);
  const reader = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  return { path, writer: opened(path, 'w'), close: () => fs.closeSync(reader) };
}

function closedPipe(box) {
  const { writer, close } = pipeIn(box);
  close();
  return writer;
}

/** A pop whose reader does not read yet. */
async function blockedPop({ box, leases }, env = {}) {
  const pipe = pipeIn(box);
  const options = { ...box.optionsFor({ env }), stdio: ['ignore', pipe.writer, 'ignore'] };
  const child = spawn(process.execPath, [box.needs, ...POP], options);
  const done = once(child, 'close');
  box.children.push({ child, done });
  await until(() => leases().length > 0);
  const read = () => spawnSync(which('head'), ['-n1', pipe.path], TO_ITS_END).stdout;
  return { child, done, read, close: pipe.close };
}

describe.each([[[]], [['--json']], [['--wait']]])('pop %j', (flags) => {
  test.skipIf(!fs.existsSync('/dev/full'))('into a full disk fails, and keeps the entry', () => {
    const { runInto, value, leases } = queue();
    const result = runInto(opened('/dev/full', 'w'), [...POP, ...flags]);
    expect(result).toMatchObject({ status: 1, stderr: expect.stringMatching(/stays on the board.*ENOSPC/) });
    expect([value(), leases()]).toEqual(['one\ntwo', []]);
  });

  test('into a closed pipe fails, and keeps the entry', () => {
    const { box, runInto, value } = queue();
    expect(runInto(closedPipe(box), [...POP, ...flags]).status).toBe(1);
    expect(value()).toBe('one\ntwo');
  });
});

test('output that is thrown away on purpose takes the entry', () => {
  const { runInto, value } = queue('one\ntwo\nthree');
  for (const stdout of [opened('/dev/null', 'w'), 'ignore']) expect(runInto(stdout, POP).status).toBe(0);
  expect(value()).toBe('three');
});

test('after a kill at any step, the entry was printed or the next pop gets it', () => {
  const { box, board } = queue();
  for (let step = 1; ; step++) {
    putLine(board, 'todo', 'one\ntwo');
    const { signal, stdout } = box.run(POP, { env: stoppedAtStep(step) });
    if (!signal) return expect(step).toBeGreaterThan(8);
    for (const name of fs.readdirSync(join(box.store, 'locks')).filter((each) => !each.startsWith('.')))
      fs.rmSync(join(box.store, 'locks', name), { recursive: true });
    expect(stdout === 'one\n' ? ['one', 'two'] : ['one']).toContain(popEntry(board, 'todo'));
  }
});

describe('while a slow reader holds up a pop', () => {
  test('others write and pop past it, and it still takes only its own entry', async () => {
    const here = queue(`${LONG}\n${LONG}\n\nthree\nfour`);
    const { board, value } = here;
    const slow = await blockedPop(here);
    pushEntry(board, 'todo', 'five');
    expect([popEntry(board, 'todo'), popEntry(board, 'todo')]).toEqual([LONG, 'three']);
    moveLine(board, 'todo', 'later');
    expect(slow.read()).toBe(`${LONG}\n`);
    expect(await slow.done).toEqual([0, null]);
    expect(value('later').trim()).toBe('four\nfive');
  });

  test('an equal entry that is put meanwhile is a new one', async () => {
    const here = queue(LONG);
    const slow = await blockedPop(here);
    putLine(here.board, 'todo', LONG);
    slow.read();
    await slow.done;
    expect(here.value()).toBe(LONG);
  });

  test.each(['the pop is killed', 'the reader leaves'])('a waiting pop gets the entry once %s', async (end) => {
    const here = queue('');
    for (const entry of [LONG, 'two']) pushEntry(here.board, 'todo', entry);
    const slow = await blockedPop(here);
    expect([popEntry(here.board, 'todo'), popEntry(here.board, 'todo')]).toEqual(['two', undefined]);
    const waiting = here.box.start([...POP, '--wait']);
    if (end === 'the pop is killed') slow.child.kill('SIGKILL');
    else slow.close();
    expect((await waiting.done).stdout).toBe(`${LONG}\n`);
  });

  test('where `ps` is refused, its entry stays its own until it has ended', async () => {
    const here = queue(`${LONG}\ntwo`);
    const env = { NODE_OPTIONS: preloading('ps-refused.cjs') };
    const slow = await blockedPop(here, env);
    expect(here.box.ok(POP, { env }).stdout).toBe('two\n');
    slow.child.kill('SIGKILL');
    await slow.done;
    expect(here.box.ok(POP, { env }).stdout).toBe(`${LONG}\n`);
  });

  test('on another host, its entry stays its own until it stops renewing', async () => {
    const here = queue(LONG);
    const slow = await blockedPop(here, { NEEDS_HOST: 'laptop' });
    const lease = join(here.box.store, 'locks', await until(() => here.leases()[0]));
    const past = new Date(Date.now() - 120_000);
    fs.utimesSync(lease, past, past);
    await until(() => fs.statSync(lease).mtimeMs > past.getTime() + 1000);
    slow.child.kill('SIGKILL');
    await slow.done;
    expect(popEntry(here.board, 'todo')).toBeUndefined();
    fs.utimesSync(lease, past, past);
    expect(popEntry(here.board, 'todo')).toBe(LONG);
  });
});

const REQUEST = { action: 'pop', key: 'todo' };
const CALL = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'needs_board', arguments: REQUEST } };

test('a reply that was sent takes the entry, through each server', async () => {
  const { box, value } = queue('one\ntwo\nthree\nfour');
  const server = await serveIn(box);
  expect((await (await mcpIn(box)).ok('needs_board', REQUEST)).entry).toBe('one');
  expect((await (await mcpOver(server)).ok('needs_board', REQUEST)).entry).toBe('two');
  expect((await server.call('/v1/board', { body: REQUEST })).json.entry).toBe('three');
  await until(() => value() === 'four');
});

test('an MCP client that has gone, or has cancelled its call, takes no entry', () => {
  const { box, runInto, value, leases } = queue();
  const cancel = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 1 } };
  const lines = (...messages) => messages.map((message) => `${JSON.stringify(message)}\n`).join('');
  runInto(closedPipe(box), ['mcp'], lines(CALL));
  expect(runInto('pipe', ['mcp'], lines(CALL, cancel)).stdout).toBe('');
  expect([value(), leases()]).toEqual(['one\ntwo', []]);
  expect(runInto('pipe', ['mcp'], lines(CALL)).stdout).toContain('"entry":"one"');
  expect(value()).toBe('two');
});

test.each([
  ['/v1/board', REQUEST],
  ['/mcp', CALL],
])('a connection to %s that breaks before the reply takes no entry', async (path, message) => {
  const { box, board, value } = queue();
  const gate = pausedBefore(box, 'renameSync');
  // The first start makes the tokens, so that the second reaches the gate only in the pop.
  (await serveIn(box)).child.kill();
  const server = await serveIn(box, { env: gate.env });
  const body = JSON.stringify(message);
  const socket = connect(server.port, '127.0.0.1');
  const headers = [
    `POST ${path} HTTP/1.1`,
    `host: 127.0.0.1:${server.port}`,
    `authorization: Bearer ${server.token}`,
    'content-type: application/json',
    'accept: application/json, text/event-stream',
    `content-length: ${body.length}`,
  ];
  socket.write(`${headers.join('\r\n')}\r\n\r\n${body}`);
  await until(() => gate.waiting() === 1);
  await once(socket.resetAndDestroy(), 'close');
  await gate.openFor(1);
  await server.call('/v1/info');
  expect(value()).toBe('one\ntwo');
  expect(popEntry(board, 'todo')).toBe('one');
});
