// Runs inside the isolated machine: serves the mock model, and answers the test's calls, one JSON line each.
import { execFile } from 'node:child_process';
import { networkInterfaces } from 'node:os';
import { createInterface } from 'node:readline';
import { startModel } from './mock-model.mjs';

const model = await startModel();

const calls = {
  describe: () => ({ url: model.url, interfaces: Object.keys(networkInterfaces()), pid: process.pid }),
  script(rules) {
    model.rules = rules;
  },
  heard: () => model.heard,
  run: (program, args, env) =>
    new Promise((done) => {
      const options = { env: { ...process.env, ...env }, timeout: 60_000 };
      const child = execFile(program, args, options, (error, stdout, stderr) =>
        done({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
      );
      child.stdin.end();
    }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...args] = JSON.parse(line);
  console.log(JSON.stringify((await calls[name](...args)) ?? null));
}
// The end of this process is the end of the PID namespace, and of all that the clients left running.
process.exit(0);
