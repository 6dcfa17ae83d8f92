// Bundles the program into dist/; KEEP_NAMES=1 keeps function names for a profiler.
// Start-up time is the product's speed; docs/architecture.md says what each part saves.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, dirname, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { notices } from './notices.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** The entry of each command that is run often. All that are not listed here or below share cli.js. */
const EVERYDAY = {
  add: 'src/faces/cli/commands/add.ts',
  show: 'src/faces/cli/commands/show.ts',
  rule: 'src/faces/cli/commands/rule.ts',
  answer: 'src/faces/cli/commands/answer.ts',
  list: 'src/faces/cli/commands/list.ts',
  status: 'src/faces/cli/commands/status.ts',
  history: 'src/faces/cli/commands/history.ts',
  board: 'src/faces/cli/commands/board.ts',
  tick: 'src/faces/cli/commands/tick.ts',
  'sync-apart': 'src/app/sync/apart-main.ts',
};
const SERVERS = { mcp: 'src/faces/mcp/main.ts', serve: 'src/faces/web/main.ts' };
const HOOK = 'src/faces/hook/main.ts';
const CLI = 'src/faces/cli/main.ts';

/** The packages and folders that a bundle must not contain. */
const ONLY_FOR_SERVERS = ['@modelcontextprotocol', 'hono'];
const NOT_EVERYDAY = [...ONLY_FOR_SERVERS, 'uqr', 'src/app/operations', 'src/faces/tui'];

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

/** These have bundles of their own: `ws` is loaded only to talk to Codex's daemon, and `unbash` only to try a rule. */
const librariesApart = {
  name: 'libraries-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /^(ws|unbash)$/ }, ({ path }) => ({ path: `./${path}.js`, external: true }));
  },
};

/** The MCP SDK brings Ajv, 150 KiB, to check answers to forms, and we send none. Its other validator is far smaller. */
const withoutAjv = {
  name: 'without-ajv',
  setup(bundler) {
    bundler.onResolve({ filter: /^@modelcontextprotocol\/server\/_shims$/ }, () => ({
      path: 'shims',
      namespace: 'mcp',
    }));
    bundler.onLoad({ filter: /./, namespace: 'mcp' }, () => ({
      contents: `export { default as process } from 'node:process';
        export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from '@modelcontextprotocol/server/validators/cf-worker';`,
      resolveDir: '.',
    }));
  },
};

/** Leaves out each module of ours that is loaded on demand, and adds it to `parts`. The launcher finds it by its prefix. */
function onDemandApart(parts) {
  return {
    name: 'on-demand-apart',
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

/** Even code that never runs takes time to load, so what the hook loads on demand is in a second bundle. */
async function hookBundles() {
  const parts = new Set();
  const forbids = [...NOT_EVERYDAY, 'commander'];
  const first = await launchable(HOOK, { forbids, plugins: [onDemandApart(parts)] });
  const lines = [...parts].sort().map((part) => `'${part}': () => require('./${part}'),`);
  const stdin = { contents: `module.exports = {${lines.join('')}};`, resolveDir: '.' };
  return { 'dist/hook.js': first, 'dist/hook-later.js': await launchable(undefined, { forbids, stdin }) };
}

/** Stops the build where a bundle contains what it must not, or would look for something at run time that is not there. */
function check(name, code, { inputs, imports }, { forbids, hasSetup }) {
  const isForbidden = (file) => forbids.some((part) => `/${file}`.includes(`/${part}/`));
  const isThere = ({ path }) => isBuiltin(path) || /^\.\/(ws|unbash)\.js$/.test(path) || path.startsWith('later:');
  const problems = [
    ...Object.keys(inputs)
      .filter(isForbidden)
      .map((file) => `contains ${file}. Remove the import that leads there.`),
    ...imports.filter((each) => !isThere(each)).map(({ path }) => `requires ${path}, which is not bundled.`),
    ...(!hasSetup && forbids.length > 0 && /\.setup\(/.test(code)
      ? ["calls a client's set-up, which only cli.js has."]
      : []),
  ];
  if (problems.length > 0) throw new Error(problems.map((problem) => `The bundle of ${name} ${problem}`).join('\n'));
}

const bundledFiles = [];

async function bundle(entry, { forbids = [], hasSetup = false, plugins = [], ...options } = {}) {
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
    // The CommonJS build of date-fns cannot be shaken, and is half a megabyte.
    conditions: ['import'],
    // Each client loads its set-up in a statement with this label, and only `setup` and `doctor` use that.
    dropLabels: hasSetup ? [] : ['SETUP'],
    write: false,
    metafile: true,
    ...options,
    plugins: [librariesApart, lazyChildProcess, withoutAjv, ...plugins],
  });
  const [[{ text }], [output]] = [outputFiles, Object.values(metafile.outputs)];
  check(entry ?? "the hook's later parts", text, output, { forbids, hasSetup });
  bundledFiles.push(...Object.keys(metafile.inputs));
  return text;
}

/** Atomic, so that a hook which runs during an upgrade never reads half a file. */
function publish(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  const temporary = `${dirname(file)}/.${basename(file)}.${process.pid}.tmp`;
  writeFileSync(temporary, text, { mode: file.endsWith('.sh') ? 0o755 : 0o666 });
  renameSync(temporary, file);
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
  'dist/cli.js': await launchable(CLI, { forbids: ONLY_FOR_SERVERS, hasSetup: true }),
  ...(await hookBundles()),
  // The library keeps its functions' names, for the stack traces of the scripts that use it.
  'dist/index.js': await bundle('src/index.ts', { forbids: ONLY_FOR_SERVERS }),
  'dist/ws.js': await bundle('node_modules/ws/lib/websocket.js', {
    define: { 'process.env.WS_NO_BUFFER_UTIL': 'true', 'process.env.WS_NO_UTF_8_VALIDATE': 'true' },
  }),
  'dist/unbash.js': await bundle('node_modules/unbash/dist/parser.js', { minifyIdentifiers: true }),
  'dist/codex-threads.js': await bundle('src/clients/codex/threads-worker.ts'),
};
const PAGE = 'src/faces/web/page';
/** The page's imports lead to rules and schemas that it never uses. Loading one has no effect, which esbuild cannot tell. */
const pureDomain = {
  name: 'pure-domain',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\.?\/[\w./-]+$/ }, ({ path, resolveDir }) => {
      const file = resolve(resolveDir, `${path}.ts`);
      return /^(src\/domain|schemas)\//.test(relative('.', file)) ? { path: file, sideEffects: false } : undefined;
    });
  },
};
const forBrowsers = {
  platform: 'browser',
  format: 'iife',
  target: ['es2022', 'safari16'],
  // Only loaded on demand, by code that the page never runs. Any other module of Node's fails the build.
  external: ['node:crypto'],
  minify: true,
};
bundles['dist/page/app.js'] = await bundle(`${PAGE}/main.tsx`, { ...forBrowsers, plugins: [pureDomain] });
bundles['dist/page/app.css'] = await bundle(`${PAGE}/styles/app.css`, { ...forBrowsers, format: undefined });
for (const file of ['index.html', 'manifest.json', 'icon.svg', 'icon.png'])
  bundles[`dist/page/${file}`] = readFileSync(`${PAGE}/${file}`);
for (const [command, entry] of Object.entries(EVERYDAY))
  bundles[`dist/${command}.js`] = await launchable(entry, { forbids: NOT_EVERYDAY });
for (const [command, entry] of Object.entries(SERVERS)) bundles[`dist/${command}.js`] = await launchable(entry);
const BUILD = JSON.stringify(createHash('sha256').update(Object.values(bundles).join('')).digest('hex').slice(0, 12));
bundles['dist/launch.js'] = await bundle('src/faces/cli/launch.ts', {
  define: { BUILD, OWN_BUNDLES: JSON.stringify(Object.keys({ ...EVERYDAY, ...SERVERS })) },
});
bundles['dist/proxy-shell.sh'] = readFileSync('src/peers/ssh/proxy-shell.sh');
bundles['dist/THIRD-PARTY-NOTICES.txt'] = notices(bundledFiles);
for (const [file, text] of Object.entries(bundles)) publish(file, text);

// What an earlier build left would otherwise be packed. scripts/prepare.mjs makes dist/types/, and a name that begins
// with a dot is a file that another build is still writing.
const present = ['dist', 'dist/page'].flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`));
for (const file of present) {
  const isKept = file in bundles || ['dist/page', 'dist/types'].includes(file) || file.includes('/.');
  if (!isKept) rmSync(file, { recursive: true, force: true });
}
