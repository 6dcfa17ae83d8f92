// Playwright sends a stock Firefox commands that its ESR does not know.
import { once } from 'node:events';
import { createServer } from 'node:net';
import puppeteer from 'puppeteer-core';
import { onTestFinished } from 'vitest';
import { sandbox, which } from './sandbox';

/** The system's Firefox, over WebDriver BiDi, for the running test. All but loopback goes to a proxy that hangs up. */
export async function launchFirefox() {
  const executablePath = process.env.FIREFOX ?? which('firefox-esr') ?? which('firefox');
  if (!executablePath) throw new Error('Firefox must be on PATH, or named by FIREFOX.');
  const proxy = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  onTestFinished(() => void proxy.close());
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath,
    env: { PATH: process.env.PATH, HOME: sandbox().home },
    timeout: 90_000,
    extraPrefsFirefox: {
      'network.proxy.type': 1,
      'network.proxy.socks': '127.0.0.1',
      'network.proxy.socks_port': proxy.address().port,
      'network.proxy.socks5_remote_dns': true,
      'network.proxy.failover_direct': false,
      'network.proxy.allow_bypass': false,
      'network.dns.disabled': true,
    },
  });
  onTestFinished(() => browser.close());
  return browser;
}
