// Preloaded into a process, it gives the machine the network interfaces in TEST_INTERFACES, as NAME=ADDRESS,…
const pairs = process.env.TEST_INTERFACES.split(',')
  .filter(Boolean)
  .map((pair) => pair.split('='));
require('node:os').networkInterfaces = () =>
  Object.fromEntries(pairs.map(([name, address]) => [name, [{ address, family: 'IPv4', internal: false }]]));
