import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { until, which } from './sandbox';

const API_KEY = 'only-for-this-test';
/** As docs/sync.md recommends. */
const IGNORED = '/locks\n/events\n(?d).*.tmp\n';
/** Nothing is announced, and nothing leaves the machine. */
const OPTIONS = {
  globalAnnounceEnabled: false,
  localAnnounceEnabled: false,
  relaysEnabled: false,
  natEnabled: false,
  crashReportingEnabled: false,
  startBrowser: false,
  urAccepted: -1,
  autoUpgradeIntervalH: 0,
  stunKeepaliveStartS: 0,
  reconnectionIntervalS: 5,
};

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

function generate(program, box, [port, guiPort]) {
  const home = join(box.home, 'syncthing');
  const flags = ['--home', home, '--no-default-folder', '--skip-port-probing'];
  execFileSync(program, ['generate', ...flags], { ...box.optionsFor(), stdio: 'pipe' });
  const config = box.read(join(home, 'config.xml'));
  const [version, id] = [/<configuration version="(\d+)"/, /<device id="([^"]+)"/].map((part) => part.exec(config)[1]);
  return { box, home, version, id, address: `tcp://127.0.0.1:${port}`, gui: `127.0.0.1:${guiPort}` };
}

function configure({ box, home, version, address, gui }, devices) {
  const options = Object.entries({ listenAddress: address, ...OPTIONS });
  box.write(join(box.store, '.stfolder/keep'), '');
  box.write(join(box.store, '.stignore'), IGNORED);
  box.write(
    join(home, 'config.xml'),
    `<configuration version="${version}">
  <folder id="needs" path="${box.store}" type="sendreceive" fsWatcherEnabled="true" fsWatcherDelayS="1">
    ${devices.map(({ id }) => `<device id="${id}"></device>`).join('')}
    <maxConflicts>10</maxConflicts>
  </folder>
  ${devices.map((device) => `<device id="${device.id}"><address>${device.address}</address></device>`).join('')}
  <gui enabled="true" tls="false"><address>${gui}</address><apikey>${API_KEY}</apikey></gui>
  <options>${options.map(([name, value]) => `<${name}>${value}</${name}>`).join('')}</options>
</configuration>`,
  );
}

async function serve(program, { box, home, gui }, other) {
  const flags = ['--home', home, '--no-browser', '--no-restart', '--no-upgrade'];
  // Syncthing runs as a monitor and its child, so it gets a process group to be ended by.
  const child = spawn(program, ['serve', ...flags], { ...box.optionsFor(), stdio: 'ignore', detached: true });
  const ended = once(child, 'close');
  onTestFinished(async () => {
    if (child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
    await ended;
  });
  const call = async (path, method = 'POST') => {
    const response = await fetch(`http://${gui}/rest/${path}`, { method, headers: { 'X-API-Key': API_KEY } });
    if (!response.ok) throw new Error(`Syncthing answered ${path} with ${response.status}`);
    return response.text();
  };
  await until(() => call('system/ping').catch(() => false), 'Syncthing starting');
  const isConnected = async () => JSON.parse(await call('system/connections', 'GET')).connections[other.id]?.connected;
  return {
    scan: () => call('db/scan?folder=needs'),
    resume: () => call(`system/resume?device=${other.id}`),
    async pause() {
      await call(`system/pause?device=${other.id}`);
      await until(async () => !(await isConnected()), 'Syncthing disconnecting');
    },
  };
}

/** Shares the stores of two sandboxes through two real Syncthing instances on loopback, for the running test. */
export async function syncthingBetween(...boxes) {
  const program = which('syncthing');
  if (!program) throw new Error('This test needs syncthing on the PATH.');
  const ports = await freePorts(4);
  const devices = boxes.map((box, index) => generate(program, box, ports.slice(index * 2)));
  for (const device of devices) configure(device, devices);
  const instances = await Promise.all(devices.map((device, index) => serve(program, device, devices[1 - index])));
  const onBoth = (action) => () => Promise.all(instances.map((instance) => instance[action]()));
  return { scan: onBoth('scan'), pause: onBoth('pause'), resume: onBoth('resume') };
}
