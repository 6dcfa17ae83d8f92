import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const OPENCODE = `opencode-linux-${process.arch}`;
const OPENCODE_2 = `@opencode/cli-linux-${process.arch}`;

/** The versions that docs/support.md names. Set these variables to try others. */
const VERSIONS = {
  '@anthropic-ai/claude-code': process.env.TRY_CLAUDE ?? '2.1.358',
  '@openai/codex': process.env.TRY_CODEX ?? '0.177.3',
  '@github/copilot': process.env.TRY_COPILOT ?? '1.0.102',
  '@google/gemini-cli': process.env.TRY_GEMINI ?? '0.72.0',
  // `opencode-ai` and `@opencode/cli` would bring a build for each kind of processor.
  [OPENCODE]: process.env.TRY_OPENCODE ?? '1.19.5',
  [OPENCODE_2]: process.env.TRY_OPENCODE_2 ?? '2.2.5',
};

/** Over 1 GB, so it is kept between runs. */
export const CLIENTS = join(tmpdir(), `needs-clients-${process.getuid()}`);

/** Each client's program, by its path in that folder. Nothing links them: their install scripts are not run. */
export function clientPrograms() {
  const native = readdirSync(join(CLIENTS, 'node_modules/@anthropic-ai')).find((name) => name.includes('-linux-'));
  return {
    claude: `node_modules/@anthropic-ai/${native}/claude`,
    codex: 'node_modules/@openai/codex/bin/codex.js',
    copilot: 'node_modules/@github/copilot/npm-loader.js',
    gemini: 'node_modules/@google/gemini-cli/bundle/gemini.js',
    opencode: `node_modules/${OPENCODE}/bin/opencode`,
    opencode2: `node_modules/${OPENCODE_2}/bin/opencode`,
  };
}

/** Vitest's global set-up. This is the only step with a network, and it runs no client. */
export default function install() {
  mkdirSync(CLIENTS, { recursive: true, mode: 0o700 });
  if (statSync(CLIENTS).uid !== process.getuid()) throw new Error(`${CLIENTS} is somebody else's.`);
  const specs = Object.entries(VERSIONS).map(([name, version]) => `${name}@${version}`);
  if (!existsSync(join(CLIENTS, 'package.json'))) writeFileSync(join(CLIENTS, 'package.json'), '{}');
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--prefer-offline', '--save-exact'];
  execFileSync('npm', ['install', '--prefix', CLIENTS, ...flags, ...specs], { cwd: CLIENTS, stdio: ['ignore', 2, 2] });
}
