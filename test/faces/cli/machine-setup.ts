import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { ROOT, sandbox, TO_ITS_END } from '../../support/sandbox';

/** A sandbox whose `crontab` keeps its table in a file, and complains as the real one does while there is none. */
export function machine(options) {
  const box = sandbox(options);
  box.at = (path) => join(box.home, path);
  box.settings = (path = '.claude/settings.json') => JSON.parse(box.read(box.at(path)));
  box.program = (name, script) => {
    // It may be a link to the system's own program.
    fs.rmSync(join(box.bin, name), { force: true });
    fs.writeFileSync(join(box.bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  };
  box.program(
    'crontab',
    `[ "$1" = - ] && exec cat > "$HOME/crontab"
    [ -f "$HOME/crontab" ] && exec cat "$HOME/crontab"
    echo 'no crontab for tester' >&2; exit 1`,
  );
  /** Runs an installed command as its caller would: in a shell with next to no environment. */
  box.shell = (command, input = '') =>
    spawnSync('/bin/sh', ['-c', command], {
      ...TO_ITS_END,
      input,
      env: { HOME: box.home, PATH: box.bin },
      cwd: '/',
    });
  return box;
}

/** Another install of the program, in `folder`. It gives a function that runs it. */
export function copyOfNeeds(box, folder) {
  for (const part of ['bin', 'dist']) {
    const filter = (path) => !/\.tmp$|\/types$/.test(path);
    fs.cpSync(join(ROOT, part), box.at(join(folder, part)), { recursive: true, filter });
  }
  return (args, options) => box.start(args, { ...options, script: box.at(join(folder, 'bin/needs.js')) }).done;
}
