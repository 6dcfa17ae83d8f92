import * as fs from 'node:fs';

const program = (path, script) => fs.writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });

/**
 * The ways in which an install breaks. Each takes the absolute paths of the `launcher`, of the folder of the `copy` of
 * needs that it runs, and of a script that stands in for its only `node`.
 */
export const BREAKAGES = {
  'needs is gone': ({ copy }) => fs.rmSync(`${copy}/bin`, { recursive: true }),
  'Node is gone': ({ node }) => fs.rmSync(node),
  'Node is too old': ({ node }) => program(node, 'case $1 in -p) echo ;; *) echo "bad option" >&2; exit 9 ;; esac'),
  'Node prints rubbish and exits 2': ({ node }) => {
    program(node, 'echo "{ rubbish"; echo "needs: rubbish" >&2; exit 2');
    // A file that is older than what worked last is run with no check.
    fs.utimesSync(node, 1e9, 1e9);
  },
  'the launcher is gone': ({ launcher }) => fs.rmSync(launcher),
  'the launcher is empty': ({ launcher }) => fs.truncateSync(launcher),
  'the launcher is cut off': ({ launcher }) => fs.truncateSync(launcher, fs.readFileSync(launcher).indexOf('then')),
  'the launcher is not executable': ({ launcher }) => fs.chmodSync(launcher, 0o600),
  'the launcher prints rubbish': ({ launcher }) => program(launcher, 'echo "{ rubbish"'),
  'dist is gone': ({ copy }) => fs.rmSync(`${copy}/dist`, { recursive: true }),
  "the hook's bundle is gone": ({ copy }) => fs.rmSync(`${copy}/dist/hook.js`),
  "the hook's second bundle is cut off": ({ copy }) => fs.truncateSync(`${copy}/dist/hook-later.js`, 1000),
  'needs crashes as it loads': ({ copy }) => fs.writeFileSync(`${copy}/dist/launch.js`, 'process.kill(process.pid, 9)'),
};
