import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox, until } from '../../support/sandbox';
import { commandsIn, fakeNtfy } from './fixture';

/** Puts a program on the sandbox's PATH that logs its arguments, and gives the calls so far. */
function fake(box, name, then = 'console.log(17)') {
  const log = box.write(`${name}.log`, '');
  const record = `require('fs').appendFileSync(${JSON.stringify(log)}, JSON.stringify(process.argv.slice(2)) + '\\n')`;
  chmodSync(box.write(join(box.bin, name), `#!/usr/bin/env node\n${record};\n${then}`), 0o755);
  return () =>
    box
      .read(log)
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
}

test('the desktop gets one notice, with the title as an argument, and it is closed by its id', async () => {
  const box = sandbox();
  const { add, run, settle } = commandsIn(box);
  const [shown, closed] = [fake(box, 'notify-send'), fake(box, 'gdbus')];
  box.configure({ notify: { desktop: true, delay: '0' } });
  const title = '--help $(echo it) <b>now</b>?';
  const { id } = await add({ title });
  await until(() => shown().length > 0);
  await settle();
  expect(shown()).toEqual([
    [
      '--print-id',
      '--app-name=needs',
      '--',
      'project: blocking ask',
      expect.stringMatching(`^--help \\$\\(echo it\\) &lt;b&gt;now.*\n.*\n.*/#/need/${id}$`),
    ],
  ]);
  await run(['withdraw', id], { session: 's1' });
  expect((await until(() => closed()[0])).at(-1)).toBe('17');
});

test('an older notify-send is called again without --print-id', async () => {
  const box = sandbox();
  const refuse = `if (process.argv[2] === '--print-id') { console.error('Unknown option --print-id'); process.exit(1); }`;
  const shown = fake(box, 'notify-send', refuse);
  box.configure({ notify: { desktop: true, delay: '0' } });
  await commandsIn(box).add();
  expect((await until(() => shown()[1]))[0]).toBe('--app-name=needs');
});

test('a desktop that cannot be reached does not keep the notice from ntfy', async () => {
  const box = sandbox();
  const ntfy = await fakeNtfy();
  box.configure({ notify: { desktop: true, ntfy: { url: ntfy.url }, delay: '0' } });
  await commandsIn(box).add();
  expect((await until(() => ntfy.sent[0])).title).toBe('project: blocking ask');
});
