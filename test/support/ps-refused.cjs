// Preloaded into a process, it hides /proc and refuses `ps`, as Codex's sandbox does on macOS.
const childProcess = require('node:child_process');
const fs = require('node:fs');

for (const name of ['existsSync', 'readFileSync', 'readlinkSync']) {
  const real = fs[name];
  fs[name] = (path, ...rest) => real(String(path).startsWith('/proc/') ? `/no${path}` : path, ...rest);
}

const { spawnSync } = childProcess;
childProcess.spawnSync = (program, ...rest) =>
  program === '/bin/ps'
    ? { status: null, stdout: null, stderr: null, error: Object.assign(new Error('EPERM'), { code: 'EPERM' }) }
    : spawnSync(program, ...rest);
