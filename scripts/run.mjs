// Runs a TypeScript script from the repository root, bundled as the program is: node scripts/run.mjs FILE [ARGS...]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const [entry, ...args] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), 'needs-script-'));
try {
  const outfile = join(scratch, 'script.cjs');
  await build({ entryPoints: [entry], outfile, bundle: true, platform: 'node', mainFields: ['module', 'main'] });
  process.exitCode = spawnSync(process.execPath, [outfile, ...args], { stdio: 'inherit' }).status ?? 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
