// Preloaded into a process, it ends that process with SIGKILL just before its Nth change to the disk.
// With FAIL_WITH, that change and each later one that needs space throws the given error instead.
const fs = require('node:fs');

const TAKES_SPACE = ['writeFileSync', 'mkdirSync', 'linkSync', 'copyFileSync', 'fsyncSync'];
const { KILL_AT_STEP, FAIL_WITH } = process.env;
let steps = 0;

for (const name of [...TAKES_SPACE, 'renameSync', 'unlinkSync', 'rmdirSync']) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (String(args[0]).includes('/.cache') || ++steps < Number(KILL_AT_STEP)) return real(...args);
    if (FAIL_WITH && !TAKES_SPACE.includes(name)) return real(...args);
    if (name === 'writeFileSync') real(args[0], args[1].slice(0, args[1].length >> 1));
    if (FAIL_WITH) throw Object.assign(new Error(`${FAIL_WITH}: ${name}`), { code: FAIL_WITH });
    process.kill(process.pid, 'SIGKILL');
  };
}
