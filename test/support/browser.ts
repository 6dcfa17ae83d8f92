import { chromium } from 'playwright-core';
import { onTestFinished } from 'vitest';
import { which } from './sandbox';

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };

/** The system's Chromium. */
export function launchBrowser() {
  const executablePath =
    process.env.CHROMIUM ?? which('chromium') ?? which('chromium-browser') ?? which('google-chrome');
  if (!executablePath) throw new Error('Chromium must be on PATH, or named by CHROMIUM.');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic', '--disable-sync'] });
}

/** Opens a page for the running test. `faults` gathers console errors, and requests to any other origin. */
export async function openPage(browser, url, device = DESKTOP) {
  const context = await browser.newContext(device);
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('request', (sent) => new URL(sent.url()).origin !== new URL(url).origin && faults.push(sent.url()));
  await page.goto(url);
  return { page, faults };
}
