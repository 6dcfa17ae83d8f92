// How the page responds with 1,000 open needs and 20 open pages: npm run bench:page [-- PAGES]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { Machine, median, tenthOpen } from './harness';

const PAGES = Number(process.argv[2] ?? 20);
const ROUNDS = 9;
const OPEN = 1000;

// Playwright cannot be bundled.
const { chromium } = createRequire(resolve('package.json'))('playwright-core') as typeof import('playwright-core');
const samples = new Map<string, number[]>();

async function time(name: string, work: () => Promise<unknown>): Promise<void> {
  const start = performance.now();
  await work();
  samples.set(name, [...(samples.get(name) ?? []), performance.now() - start]);
}

/** Runs `action` in the page, and waits for the text to appear. */
function shows(page: Page, selector: string, text: string, action = ''): Promise<unknown> {
  const isShown = `document.querySelector('${selector}')?.textContent.includes('${text}')`;
  return page.evaluate(`new Promise((shown) => {
    const look = () => ${isShown} && shown(observer.disconnect());
    const observer = new MutationObserver(look);
    observer.observe(document, { subtree: true, childList: true, characterData: true });
    ${action};
    look();
  })`);
}

function typing(text: string): string {
  return `Object.assign(document.querySelector('[type=search]'), { value: '${text}' }).dispatchEvent(new Event('input'))`;
}

/** Linux only. */
function usageOf(pid: number | undefined): { cpuMs: number; peakMiB: number } {
  const [user = '', system = ''] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13);
  const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  return { cpuMs: (Number(user) + Number(system)) * 10, peakMiB: Number(peak) / 1024 };
}

async function round(first: Page, pages: Page[], left: number): Promise<void> {
  await time('Open a need', () => shows(first, '.option', 'Cursor', `document.querySelector('[data-need]').click()`));
  // A control that has just appeared takes no tap.
  await first.locator('.option').first().click({ trial: true });
  await Promise.all([
    time('From a tap to its ruling on that page', () =>
      shows(first, '.done-bar', 'Ruled', `document.querySelector('.option').click()`),
    ),
    time('From a tap to the new count on every page', () =>
      Promise.all(pages.map((page) => shows(page, 'h1', `${left} things`))),
    ),
  ]);
  await first.getByLabel('Close this message').click();
  await time('Back to the inbox', () => shows(first, '.column', 'Needs you', `location.hash = '#/'`));
  await time('Search', () => shows(first, '.column', 'Nothing here matches', typing('no such words')));
  await time('End the search', () => shows(first, '.column', 'Show more', typing('')));
}

async function main(): Promise<void> {
  const machine = new Machine(tenthOpen(10 * OPEN));
  const { home, dir } = machine;
  const env = { HOME: home, NEEDS_DIR: dir, NEEDS_HOST: 'desk' };
  const server = spawn(process.execPath, ['bin/needs.js', 'serve', '--port', '0', '--json'], { env });
  process.on('exit', () => server.kill());
  const { url, token } = JSON.parse(String(await once(server.stdout, 'data')));
  const headers = { authorization: `Bearer ${token}` };
  const status = async (): Promise<string> => (await fetch(new URL('/v1/status', url), { headers })).text();
  await status();
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
  const pages: Page[] = [];
  while (pages.length < PAGES) {
    const page = await browser.newPage({ viewport: { width: 390, height: 844 } });
    await time('Load the page', () => page.goto(url).then(() => shows(page, 'h1', `${OPEN} things`)));
    pages.push(page);
  }
  for (let n = 1; n <= ROUNDS; n++) {
    await sleep(500);
    await time('`GET /v1/status`', status);
    await round(pages[0] as Page, pages, OPEN - n);
  }
  console.log('| Step | Median | Slowest |\n|---|---|---|');
  for (const [name, all] of samples) {
    console.log(`| ${name} | ${Math.round(median(all))} ms | ${Math.round(Math.max(...all))} ms |`);
  }
  if (process.platform === 'linux') {
    const before = usageOf(server.pid).cpuMs;
    // Each page asks a few things again every 10 s.
    await sleep(20_000);
    const { cpuMs, peakMiB } = usageOf(server.pid);
    console.log(`\nThe server at rest: ${(cpuMs - before) / 200}% of a core. Its peak: ${Math.round(peakMiB)} MiB.`);
  }
  await browser.close();
  server.kill();
}

main();
