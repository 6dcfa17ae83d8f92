import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { sandbox, which } from './sandbox';
import { serveIn } from './web';

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };

/** The system's Chromium. */
export function launchBrowser() {
  const executablePath =
    process.env.CHROMIUM ?? which('chromium') ?? which('chromium-browser') ?? which('google-chrome');
  if (!executablePath) throw new Error('Chromium must be on PATH, or named by CHROMIUM.');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic', '--disable-sync'] });
}

let shared = null;
afterAll(async () => (await shared)?.close());

/** One Chromium for all the tests of a file. */
function sharedBrowser() {
  shared ??= launchBrowser();
  return shared;
}

const faultsOf = new WeakMap();

/** Opens a page for the running test. `faults` gathers console errors, and requests to any other origin. */
export async function openPage(browser, url, device = DESKTOP) {
  const context = await browser.newContext(device);
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const faults = [];
  faultsOf.set(page, faults);
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('request', (sent) => new URL(sent.url()).origin !== new URL(url).origin && faults.push(sent.url()));
  await page.goto(url);
  return { page, faults };
}

/** A new sandbox that `fill` has filled, its server, and the page on `device`. `made` is what `fill` returned. */
export async function opened(device, fill = (box) => box.ok(['board', 'put', 'todo', 'Tag it'])) {
  const box = sandbox();
  const made = await fill(box);
  const server = await serveIn(box);
  const { page, faults } = await openPage(await sharedBrowser(), server.url, device);
  const press = (locator) => (device.hasTouch ? locator.tap() : locator.click());
  return {
    ...{ box, made, server, page, faults, press },
    see: (text) => page.getByText(text).first().waitFor(),
    button: (name) => press(page.getByRole('button', { name }).first()),
    link: (name) => press(page.getByRole('link', { name }).first()),
    columns: () => page.locator('.column > h2').allTextContents(),
  };
}

/** The checker goes in by the debugger, so the page keeps its content policy. */
async function seriousFindings(page, colorScheme) {
  await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false, resultTypes: ['violations'] }));
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${colorScheme}: ${id}: ${node.html}\n${node.failureSummary}`));
}

/**
 * No console error, no outside request, no sideways scroll, and no serious accessibility finding in light or dark.
 * The browser logs a refused request as an error: a test that causes one takes it out of `faults` first.
 */
export async function expectSound(page) {
  const findings = [...(await seriousFindings(page, 'dark')), ...(await seriousFindings(page, 'light'))];
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect({ faults: faultsOf.get(page), width, findings }).toEqual({
    faults: [],
    width: page.viewportSize().width,
    findings: [],
  });
}
