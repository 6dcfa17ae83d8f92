import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import YAML from 'yaml';
import { fakeNtfy } from '../../app/notices/fixture';
import { preloading } from '../../support/records';
import { until } from '../../support/sandbox';
import { machine } from './machine-setup';

const CONFIG = '.config/needs/config.yaml';
const UNIT =
  process.platform === 'darwin'
    ? 'Library/LaunchAgents/local.needs.serve.plist'
    : '.config/systemd/user/needs-serve.service';

/** The service manager is a stand-in that starts nothing, so nothing listens on the made-up addresses. */
async function phoneless(interfaces) {
  const ntfy = await fakeNtfy();
  const box = machine({ env: { TEST_INTERFACES: interfaces, NODE_OPTIONS: preloading('interfaces.cjs') } });
  box.program(process.platform === 'darwin' ? 'launchctl' : 'systemctl', 'echo "$@" >> "$HOME/calls"');
  const setUp = (...args) => box.start(['setup', 'phone', '--ntfy', ntfy.url.replace('/fleet', ''), ...args]).done;
  const servedOn = () => /--host\W+(?:string\W+)*([\d.]+)/.exec(box.read(box.at(UNIT)))[1];
  return { box, ntfy, setUp, servedOn, config: () => YAML.parse(box.read(box.at(CONFIG))) };
}

test('it serves on the private address, makes a topic, shows both codes, sends a test, and can be taken back', async () => {
  const { box, ntfy, setUp, servedOn, config } = await phoneless(
    'eth0=203.0.113.9,wlan0=192.168.1.20,tailscale0=100.101.1.2',
  );
  const original = '# Mine\r\nnotify:\r\n    delay: 5s   # short\r\n';
  box.write(box.at(CONFIG), original);
  const { status, stdout } = await setUp('--yes');
  const { notify, serve } = config();
  expect([status, servedOn(), serve.url, notify.delay]).toEqual([0, '100.101.1.2', 'http://100.101.1.2:7466', '5s']);
  expect(notify.ntfy.url).toMatch(/\/needs-[\w-]{24}$/);
  expect(stdout).toMatch(new RegExp(`${notify.ntfy.url}\n[█▀▄ ]{20}[\\s\\S]*7466/#token=[\\w-]+\n[█▀▄ ]{20}`));
  expect(ntfy.sent).toMatchObject([{ topic: notify.ntfy.url.split('/').at(-1), click: 'http://100.101.1.2:7466/' }]);
  expect(box.read(box.at('calls'))).toMatch(/(enable --now|bootstrap).*needs.serve/);
  const checkOf = (options) =>
    box.run(['doctor', '--json'], options).json.checks.find(({ name }) => name === 'phone').status;
  expect([checkOf(), checkOf({ env: { TEST_INTERFACES: '' } })]).toEqual(['ok', 'broken']);

  expect((await setUp('--json')).json.changes.filter(({ action }) => action !== 'unchanged')).toEqual([]);
  box.ok(['setup', 'phone', '--remove']);
  expect([box.read(box.at(CONFIG)), fs.existsSync(box.at(UNIT))]).toEqual([original, false]);
});

test.each([
  ['only a public address', 'eth0=203.0.113.9', ['--yes'], 'one private network'],
  ["a provider's or a container's address", 'eth0=100.64.3.4,docker0=172.17.0.1', ['--yes'], 'one private network'],
  ['no yes', 'wlan0=192.168.1.20', [], 'needs setup phone --host 192.168.1.20'],
])('with %s it stays on loopback, sends no link, and says what to do', async (_, interfaces, args, said) => {
  const { ntfy, setUp, servedOn, config } = await phoneless(interfaces);
  const { stdout } = await setUp(...args);
  expect([servedOn(), config().serve, ntfy.sent[0].click]).toEqual(['127.0.0.1', undefined, undefined]);
  expect(stdout).toContain(said);
  expect(stdout).not.toContain('#token');
});

test('a public address is taken only when it is named, with a warning', async () => {
  const { setUp, servedOn } = await phoneless('eth0=203.0.113.9');
  expect((await setUp('--host', '203.0.113.9')).stdout).toContain('not known to be private');
  expect(servedOn()).toBe('203.0.113.9');
});

test("the person's own topic and proxy stay, and so does what they set afterwards", async () => {
  const { box, ntfy, setUp, servedOn, config } = await phoneless('wlan0=192.168.1.20');
  const own = { notify: { ntfy: { url: ntfy.url } }, serve: { url: 'https://desk.example.invalid' } };
  box.configure(own);
  expect((await setUp('--yes', '--json')).json.page).toMatch(/^https:\/\/desk.example.invalid\/#token=/);
  expect(servedOn()).toBe('127.0.0.1');
  box.ok(['setup', 'phone', '--remove']);
  expect(config()).toEqual(own);

  fs.rmSync(box.at(CONFIG));
  await setUp('--yes');
  fs.appendFileSync(box.at(CONFIG), 'minDeadline: 9m\n');
  box.ok(['setup', '--remove', '--yes']);
  expect([config(), fs.existsSync(box.at(UNIT))]).toEqual([{ minDeadline: '9m' }, false]);
});

test('an agent, a bad flag and --print change nothing', async () => {
  const { box, setUp } = await phoneless('wlan0=192.168.1.20');
  expect(box.run(['setup', 'phone', '--yes'], { session: 's1' }).status).toBe(3);
  for (const flags of [
    ['--host', ''],
    ['--host', '--rotate'],
    ['--port', '0'],
    ['--ntfy', 'ntfy.sh'],
  ])
    expect((await setUp(...flags)).status).toBe(2);
  expect(box.run(['setup', 'cron', '--host', 'x']).status).toBe(2);
  expect((await setUp('--print')).stdout).toContain('--quiet');
  expect([CONFIG, UNIT].filter((file) => fs.existsSync(box.at(file)))).toEqual([]);
});

test("the service's server prints no token, even where its port is taken", async () => {
  const box = machine();
  const first = box.start(['serve', '--port', '0', '--json']);
  const { url, token } = JSON.parse(await until(() => first.stdout));
  const { stdout, stderr } = await box.start(['serve', '--quiet', '--port', new URL(url).port]).done;
  expect(stdout + stderr).toContain('in use');
  expect(stdout + stderr).not.toContain(token);
});

test('comments and a replaced serve.url outlast a removal from a config that was edited since', async () => {
  const { box, setUp, config } = await phoneless('wlan0=192.168.1.20');
  box.write(box.at(CONFIG), '# Head\nnotify: # Why\n  # desktop: true\nserve:\n  url: http://localhost:9000\n');
  expect((await setUp('--yes')).stdout).toContain('plain HTTP on wlan0');
  const written = box.read(box.at(CONFIG));
  box.write(box.at(CONFIG), `${written}a: [\n`);
  expect([box.run(['setup', 'phone', '--remove']).status, fs.existsSync(box.at(UNIT))]).toEqual([2, false]);
  box.write(box.at(CONFIG), `${written}minDeadline: 9m\n`);
  box.ok(['setup', 'phone', '--remove']);
  expect(config()).toEqual({ serve: { url: 'http://localhost:9000' }, minDeadline: '9m' });
  expect(box.read(box.at(CONFIG)).match(/# \w+/g).sort()).toEqual(['# Head', '# Why', '# desktop']);
});
