import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { notifiersOf } from '../../../src/system/notifiers';
import { sandbox } from '../../support/sandbox';

test.each([
  ['linux', 'notify-send', ['-help [2J me', 'R&amp;D &lt;b&gt; x']],
  ['darwin', 'terminal-notifier', ['\\-help [2J me', '\\R&D <b> x']],
  ['darwin', 'osascript', ['-help [2J me', 'R&D <b> x link']],
])('on %s, %s gets text that stays text', async (platform, program, expected) => {
  const box = sandbox();
  const log = box.write('arguments', '');
  chmodSync(box.write(join(box.bin, program), `#!/bin/sh\nprintf '%s\\n' "$@" > '${log}'`), 0o755);
  const spy = vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  onTestFinished(() => spy.mockRestore());
  const [desktop] = notifiersOf({ notify: { desktop: true, ntfy: { url: '' } } }, { PATH: box.bin });
  await desktop.send({ key: 'k', title: '-help\x1b[2J\n\u202eme', message: 'R&D <b>\0\x9b\u2066x' }, 'link');
  expect(box.read(log).split('\n')).toEqual(expect.arrayContaining(expected));
});
