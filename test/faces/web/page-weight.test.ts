import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox';
import { serveIn } from '../../support/web';

const PAGE = new URL('../../../dist/page/', import.meta.url);

test('the whole page is under 100 KiB compressed, and is sent so', async () => {
  const files = readdirSync(PAGE);
  const bytes = files.reduce((sum, file) => sum + gzipSync(readFileSync(new URL(file, PAGE))).length, 0);
  expect(bytes).toBeLessThan(100 * 1024);
  const { origin } = await serveIn(sandbox());
  for (const file of files) {
    const reply = await fetch(`${origin}/${file.replace('index.html', '')}`);
    expect(Buffer.from(await reply.arrayBuffer()).equals(readFileSync(new URL(file, PAGE))), file).toBe(true);
    if (file.startsWith('app.')) expect(reply.headers.get('content-encoding')).toBe('gzip');
  }
});
