// The systems' own readers check the files. No service manager is asked to load them.
import { execFileSync, spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { launchd, systemd } from '../../src/system/services/managers';
import { machine } from '../faces/cli/machine-setup';
import { which } from '../support/sandbox';

const AWKWARD = `it's 100% "<$HOME>" & \\ é`;
const LASTING = { name: 'serve', description: 'A unit that keeps running', isTimed: false };

/** The files of `needs setup service`, and those of a unit of the other kind. */
function filesWith(program, managerOf) {
  const box = machine({ store: AWKWARD });
  box.program(program, 'true');
  const files = box.json(['setup', 'service']).changes.map(({ file }) => file);
  const manager = managerOf(box.env);
  const [{ file, text }] = manager.files(LASTING, { A: AWKWARD }, ['/bin/true', AWKWARD]);
  return { box, files: [...files, box.write(file, text)] };
}

test.runIf(process.platform === 'linux')('systemd-analyze finds nothing wrong with the units', () => {
  const { box, files } = filesWith('systemctl', systemd);
  const env = { HOME: box.home, XDG_RUNTIME_DIR: box.project };
  const verify = () => spawnSync(which('systemd-analyze'), ['--user', 'verify', ...files], { env, encoding: 'utf8' });
  expect(verify()).toMatchObject({ status: 0, stdout: '', stderr: '' });
  box.write(files[1], box.read(files[1]).replace('minutely', 'often'));
  expect(verify().stderr).toContain('often');
});

test('the launchd agents are property lists, and the one for tick runs it', () => {
  const { box, files } = filesWith('launchctl', launchd);
  const read = 'import json, plistlib, sys; print(json.dumps(plistlib.load(open(sys.argv[1], "rb"))))';
  const [tick, link, lasting] = files.map((file) => {
    const binary = box.at('agent.plist');
    if (which('plutil')) execFileSync('plutil', ['-convert', 'binary1', '-o', binary, file]);
    else execFileSync('plistutil', ['-i', file, '-o', binary]);
    return JSON.parse(execFileSync('python3', ['-c', read, binary], { encoding: 'utf8' }));
  });
  expect(lasting).toMatchObject({ KeepAlive: true, EnvironmentVariables: { A: AWKWARD } });
  expect(link).toMatchObject({ KeepAlive: true, ProgramArguments: expect.arrayContaining(['link']) });
  expect(tick).toMatchObject({ Label: 'local.needs.tick', StartInterval: 60 });
  box.add();
  const [program, ...args] = tick.ProgramArguments;
  execFileSync(program, args, { env: { HOME: box.home, ...tick.EnvironmentVariables } });
  expect(box.json(['status']).hosts).toMatchObject([{ host: 'desk', publishedAt: expect.any(String) }]);
});
