// Preloaded: notes each file that the process opens, and each folder that it lists, in the file READS_LOG.
const fs = require('node:fs');

const lines = [];
for (const call of ['openSync', 'readdirSync']) {
  const real = fs[call];
  fs[call] = (path, ...rest) => {
    lines.push(`${call} ${path}`);
    return real(path, ...rest);
  };
}
process.on('exit', () => fs.writeFileSync(process.env.READS_LOG, lines.join('\n')));
