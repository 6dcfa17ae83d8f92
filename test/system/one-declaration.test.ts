// An action that is declared once, in a copy of the source, reaches every face of the program built from that copy.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchBrowser, openPage, PHONE } from '../support/browser';
import { ROOT, sandbox } from '../support/sandbox';
import { serveIn } from '../support/web';
import { glance, inbox } from './inbox-pane';

const DECLARATION = `
ACTIONS.push(({ ask, ref }) => ask && {
  name: 'park',
  about: ref,
  keys: ['W'],
  label: 'Park until Monday',
  hint: 'park',
  operation: 'needs.hold',
  input: { id: ask.id, digest: ask.digest, note: 'Not before Monday' },
  whyNot: ask.kind === 'spend' ? 'Money cannot wait.' : undefined,
  confirmation: { question: 'Park it until Monday?', brief: 'Really park it' },
  outcome: () => ({
    text: 'Parked: ' + ask.title,
    undo: { calls: [{ operation: 'needs.hold', input: { id: ask.id, digest: ask.digest, release: true } }],
      outcome: () => ({ text: 'It is back.' }) },
  }),
});
`;

const install = fs.mkdtempSync(join(tmpdir(), 'needs-copy-'));
afterAll(() => fs.rmSync(install, { recursive: true, force: true }));
beforeAll(() => {
  for (const part of ['bin', 'schemas', 'scripts', 'src', 'package.json', 'tsconfig.json'])
    fs.cpSync(join(ROOT, part), join(install, part), { recursive: true });
  fs.symlinkSync(join(ROOT, 'node_modules'), join(install, 'node_modules'));
  fs.appendFileSync(join(install, 'src/domain/inbox/item.ts'), DECLARATION);
  execFileSync(process.execPath, ['scripts/build.mjs'], { cwd: install });
});

function fleet() {
  const box = sandbox({ install });
  const spend = box.add({ kind: 'spend', title: 'Rent a GPU?', evidence: { note: 'It costs $40.' } }).id;
  const choice = box.add().id;
  const parked = () => [spend, choice].map((id) => box.json(['show', id]).held);
  return { box, spend, choice, parked };
}

test('the terminal offers it, with its precondition, its confirmation and its undo', async () => {
  const { box, parked } = fleet();
  const pane = await inbox(box, 200, 50);
  const press = async (key, shows) => {
    await glance();
    pane.keys(key);
    await pane.see(shows);
  };
  await press('W', 'Money cannot wait.');
  await press('j', 'W park');
  await press('W', 'Park it until Monday?');
  expect(parked()).toEqual([false, false]);
  await press('Enter', '✓ Parked: Keep sessions in Redis?');
  expect(parked()).toEqual([false, true]);
  await press('u', 'It is back.');
  expect(parked()).toEqual([false, false]);
});

test('so does the page', async () => {
  const { box, spend, choice, parked } = fleet();
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const { url, origin } = await serveIn(box);
  const { page } = await openPage(browser, url, PHONE);
  const button = (name) => page.getByRole('button', { name });
  await page.getByText('2 things need you').waitFor();
  await page.goto(`${origin}/#/need/${spend}`);
  await button('Hold').waitFor();
  expect(await button('Park until Monday').count()).toBe(0);
  await page.goto(`${origin}/#/need/${choice}`);
  await button('Park until Monday').tap();
  await button('Really park it').waitFor();
  expect(parked()).toEqual([false, false]);
  await button('Really park it').tap();
  await page.getByText('Parked: Keep sessions in Redis?').waitFor();
  expect(parked()).toEqual([false, true]);
  await button('Undo').tap();
  await page.getByText('It is back.').waitFor();
  expect(parked()).toEqual([false, false]);
});

test('so do the routes', async () => {
  const { box, spend, choice, parked } = fleet();
  const { origin, token } = await serveIn(box);
  const call = async (path, body) => {
    const init = { method: body ? 'POST' : 'GET', headers: { authorization: `Bearer ${token}` } };
    return (await fetch(`${origin}/v1/items/${path}`, { ...init, body: JSON.stringify(body) })).json();
  };
  const park = async (id, more) => call(`${id}/act`, { action: 'park', version: (await call(id)).version, ...more });
  expect((await call(choice)).actions.at(-1)).toEqual({
    name: 'park',
    label: 'Park until Monday',
    keys: ['W'],
    confirmation: 'Park it until Monday?',
  });
  expect((await park(spend, { confirmed: true })).error.message).toBe('Money cannot wait.');
  expect((await park(choice)).error.message).toBe('Park it until Monday?');
  expect(parked()).toEqual([false, false]);
  expect((await park(choice, { confirmed: true })).message).toBe('Parked: Keep sessions in Redis?');
  expect(parked()).toEqual([false, true]);
});

test('so does the library', () => {
  const { box, spend, choice, parked } = fleet();
  const script = `
    const { items } = require(${JSON.stringify(join(install, 'dist/index.js'))}).openStore();
    const park = (id, confirmed) => {
      try {
        return items.act(id, { action: 'park', version: items.show(id).version, confirmed }).message;
      } catch (error) {
        return error.message;
      }
    };
    console.log(JSON.stringify([park('${spend}', true), park('${choice}', false), park('${choice}', true)]));`;
  const said = JSON.parse(execFileSync(process.execPath, ['-e', script], box.optionsFor()));
  expect(said).toEqual(['Money cannot wait.', 'Park it until Monday?', 'Parked: Keep sessions in Redis?']);
  expect(parked()).toEqual([false, true]);
});
