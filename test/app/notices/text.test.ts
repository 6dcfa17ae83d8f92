import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { notifiersOf } from '../../../src/system/network/notifiers';
import { sandbox } from '../../support/sandbox';

const TITLE = String.raw`-help\x1b[2J\n\u202eme`;
const MESSAGE = String.raw`R&D <b>\x00\x9b\u2066x`;

test.each([
  ['linux', 'notify-send', [TITLE, String.raw`R&amp;D &lt;b&gt;\\x00\\x9b\\u2066x`]],
  ['darwin', 'terminal-notifier', [`\\${TITLE}`, `\\${MESSAGE}`]],
  ['darwin', 'osascript', [TITLE, `${MESSAGE} link`]],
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
