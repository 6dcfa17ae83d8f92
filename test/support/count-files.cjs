// Preloaded into a process, it adds a line to the file COUNT_FILE for each need or ruling that is read or looked at.
const fs = require('node:fs');

const lines = [];
for (const [call, word] of Object.entries({ openSync: 'read', lstatSync: 'looked', readdirSync: 'listed' })) {
  const real = fs[call];
  const pattern = word === 'listed' ? /\/(needs|rulings)$/ : /\/(needs|rulings)\/\d[^/]*\.yaml$/;
  fs[call] = (path, ...rest) => {
    if (pattern.test(path) && !path.includes('/.cache/') && !path.includes('/locks/')) lines.push(`${word}\n`);
    return real(path, ...rest);
  };
}
process.on('exit', flush);
// Also before each answer, as ssh is ended without waiting for the far end.
const write = fs.writeSync;
fs.writeSync = (descriptor, ...rest) => {
  if (descriptor === 1) flush();
  return write(descriptor, ...rest);
};

function flush() {
  if (lines.length > 0) fs.appendFileSync(process.env.COUNT_FILE, lines.splice(0).join(''));
}
