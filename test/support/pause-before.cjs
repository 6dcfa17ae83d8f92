// Preloaded into a process, it stops that process before its first call of one `fs` function, until a gate opens.
const fs = require('node:fs');

const { PAUSE_BEFORE, GATE } = process.env;
const real = fs[PAUSE_BEFORE];

fs[PAUSE_BEFORE] = (...args) => {
  if (String(args[0]).includes('/.cache')) return real(...args);
  fs[PAUSE_BEFORE] = real;
  fs.writeFileSync(`${GATE}/${process.pid}`, '');
  while (!fs.existsSync(`${GATE}/open`)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
  return real(...args);
};
