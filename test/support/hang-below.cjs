// A preload. While the file HANG_WHILE exists, a listing below HANG_BELOW blocks, as it does on a mount that hangs.
const fs = require('node:fs');

const { HANG_BELOW, HANG_WHILE } = process.env;
const list = fs.readdirSync;
fs.readdirSync = (path, ...rest) => {
  while (String(path).startsWith(HANG_BELOW) && fs.existsSync(HANG_WHILE))
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  return list(path, ...rest);
};
