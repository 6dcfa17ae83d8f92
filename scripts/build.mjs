// Bundles the program into dist/; KEEP_NAMES=1 keeps function names for a profiler.
// Start-up time is the product's speed; docs/architecture.md says what each part saves.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { notices } from './notices.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** commander loads `child_process` for a feature that we never use. */
const lazyChildProcess = {
  name: 'lazy-child-process',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:child_process$/ }, ({ importer }) =>
      importer.includes('/commander/') ? { path: 'child_process', namespace: 'lazy' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'lazy' }, () => ({
      contents: "exports.spawn = (...args) => require('node:child_process').spawn(...args);",
    }));
  },
};

/** Only `setup` and `doctor`, which run from cli.js, use a client's set-up. */
const withoutClientSetup = {
  name: 'without-client-setup',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/setup$/ }, ({ path, importer }) =>
      importer.includes('/src/clients/') ? { path, external: true } : undefined,
    );
  },
};

/** `ws` has a bundle of its own, which only a process that talks to Codex's daemon loads. */
const wsApart = {
  name: 'ws-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /^ws$/ }, () => ({ path: './ws.js', external: true }));
  },
};

/** Each of these gets a bundle without the other commands. The rest share cli.js. */
const OWN_BUNDLES = ['add', 'show', 'rule', 'answer', 'list', 'status', 'history', 'board', 'tick', 'mcp', 'serve'];

/** Leaves out what the program loads on demand for any command but this one. */
function onlyCommand(command) {
  return {
    name: 'only-command',
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, ({ path, kind, importer }) => {
        const isOnDemand = kind === 'require-call' && /src\/faces\/cli\/[\w-]+\.ts$/.test(importer);
        return isOnDemand && path !== `./commands/${command}` ? { path, external: true } : undefined;
      });
    },
  };
}

/** Moves what the hook loads on demand to a second bundle, as even unused code costs time to load. */
function moveForLater(parts) {
  return {
    name: 'move-for-later',
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, ({ path, kind, importer }) => {
        if (kind !== 'require-call' || importer.includes('/node_modules/')) return undefined;
        const part = relative('.', resolve(dirname(importer), path));
        parts.add(part);
        return { path: `later:${part}`, external: true };
      });
    },
  };
}

async function hookBundles() {
  const parts = new Set();
  const first = await launchable('src/faces/hook/main.ts', { plugins: [withoutClientSetup, moveForLater(parts)] });
  const lines = [...parts].sort().map((part) => `'${part}': () => require('./${part}'),`);
  const stdin = { contents: `module.exports = {${lines.join('')}};`, resolveDir: '.' };
  return {
    'dist/hook.js': first,
    'dist/hook-later.js': await launchable(undefined, { stdin, plugins: [withoutClientSetup] }),
  };
}

const bundledFiles = [];

async function bundle(entry, options = {}) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: process.cwd(),
    entryPoints: entry && [entry],
    bundle: true,
    platform: 'node',
    target: 'node20',
    format: 'cjs',
    mainFields: ['module', 'main'],
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 400,
    // Only the bundles of `mcp` and `serve` run these, and only they carry them.
    external: ['@modelcontextprotocol/*', 'hono', '@hono/*', 'uqr'],
    // The CommonJS build of date-fns cannot be shaken, and is half a megabyte.
    conditions: ['import'],
    write: false,
    metafile: true,
    ...options,
    plugins: [wsApart, ...(options.plugins ?? [lazyChildProcess])],
  });
  bundledFiles.push(...Object.keys(metafile.inputs));
  return outputFiles[0].text;
}

// Node cannot import TypeScript, so the program's own writer is bundled first.
const writer = await bundle('src/system/files/atomic-write.ts', { format: 'esm' });
const { writeAtomically } = await import(`data:text/javascript,${encodeURIComponent(writer)}`);

/** Atomic, so that a hook which runs during an upgrade never reads half a file. */
function publish(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeAtomically(file, text);
}

/**
 * A bundle as the launcher runs it: one function, in ASCII, as Latin-1 is the quickest to read. esbuild escapes all
 * other text, but not in regexes.
 */
async function launchable(entry, options) {
  const code = await bundle(entry, { minifyIdentifiers: !process.env.KEEP_NAMES, ...options });
  const ascii = code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return `(function (module, require, __dirname) {${ascii}\n})`;
}

const bundles = {
  'dist/cli.js': await launchable('src/faces/cli/main.ts'),
  ...(await hookBundles()),
  'dist/index.js': await bundle('src/index.ts', { minifyWhitespace: false, minifySyntax: false }),
  'dist/ws.js': await bundle('node_modules/ws/lib/websocket.js', {
    define: { 'process.env.WS_NO_BUFFER_UTIL': 'true', 'process.env.WS_NO_UTF_8_VALIDATE': 'true' },
  }),
  'dist/codex-threads.js': await bundle('src/clients/codex/threads-worker.ts'),
};
const PAGE = 'src/faces/web/page';
const forBrowsers = {
  platform: 'browser',
  format: 'iife',
  target: ['es2022', 'safari16'],
  // Only loaded on demand, by code that the page never runs. Any other module of Node's fails the build.
  external: ['node:crypto'],
  minify: true,
};
bundles['dist/page/app.js'] = await bundle(`${PAGE}/main.tsx`, forBrowsers);
bundles['dist/page/app.css'] = await bundle(`${PAGE}/styles/app.css`, { ...forBrowsers, format: undefined });
for (const file of ['index.html', 'manifest.json', 'icon.svg', 'icon.png'])
  bundles[`dist/page/${file}`] = readFileSync(`${PAGE}/${file}`);
for (const command of OWN_BUNDLES) {
  const plugins = [lazyChildProcess, withoutClientSetup, onlyCommand(command)];
  bundles[`dist/${command}.js`] = await launchable('src/faces/cli/main.ts', { plugins, external: [] });
}
const BUILD = JSON.stringify(createHash('sha256').update(Object.values(bundles).join('')).digest('hex').slice(0, 12));
bundles['dist/launch.js'] = await bundle('src/faces/cli/launch.ts', {
  define: { BUILD, OWN_BUNDLES: JSON.stringify(OWN_BUNDLES) },
});
for (const [file, text] of Object.entries(bundles)) publish(file, text);
publish('dist/THIRD-PARTY-NOTICES.txt', notices(bundledFiles));
