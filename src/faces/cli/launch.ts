// What bin/ runs: it picks the bundle for a command, and runs it from V8's code cache.
import { readFileSync, writeSync } from 'node:fs';
import { Script } from 'node:vm';
import { codeCache } from '../../app/io/code-cache';

// Filled in by the build: a hash of the bundles, and the commands that have one of their own.
declare const BUILD: string;
declare const OWN_BUNDLES: string[];

/** The build moves what the hook loads on demand to a second bundle, and requires it by this prefix and its path. */
const LATER = 'later:';

/** These bundles contain the servers and the inbox, whose work goes on after `main`. */
const MAY_OUTLIVE_MAIN = ['cli', 'mcp', 'serve'];

type Parts = Record<string, () => unknown>;
let laterParts: Parts | undefined;

function load(id: string): unknown {
  if (!id.startsWith(LATER)) return require(id);
  const part = id.slice(LATER.length);
  laterParts ??= run<Parts>('hook-later', part.replaceAll('/', '+'));
  return laterParts[part]?.();
}

/** No cache is saved after a longer run than this, as V8 has by then thrown away the code that ran only at the start. */
const MOST_CPU_MICROSECONDS = 1_500_000;

/** Saves at the end of a good run, so that the cache has every function that the command used. */
function saveAtExit(save: () => void): void {
  process.once('exit', (status) => status === 0 && process.cpuUsage().user < MOST_CPU_MICROSECONDS && save());
}

/** The bundle that was loaded last. */
let latest: { name: string; save(): void } | undefined;

/** A cache has only the code that its first run used. So the first run that takes a rarer `path` saves it again. */
function cacheAlso(path: string): void {
  const marker = codeCache(process.env, BUILD, `${latest?.name}+${path}`);
  if (!latest || marker.data) return;
  saveAtExit(latest.save);
  marker.save(() => Buffer.from(path));
}

/** Runs a bundle from V8's code cache for one use of it, which saves more start-up time than anything else we do. */
function run<Exports>(bundle: string, use: string): Exports {
  const filename = `${__dirname}/${bundle}.js`;
  const name = `${bundle}-${use}`;
  const cache = codeCache(process.env, BUILD, name);
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData: cache.data });
  const save = (): void => cache.save(() => script.createCachedData());
  if (!cache.data || script.cachedDataRejected) saveAtExit(save);
  latest = { name, save };
  const module = { exports: {} as Exports };
  script.runInThisContext()(module, load, __dirname);
  return module.exports;
}

/** Exits at once. Left to end by itself, Node would first collect garbage and take its heap apart. */
function exitIfIdle(): void {
  if (process.getActiveResourcesInfo().length === 0) process.exit();
}

/** The first word that is not one of the flags which may come before a command. */
export function commandNameIn(argv: readonly string[]): string | undefined {
  return argv.find((word, index) => !word.startsWith('-') && argv[index - 1] !== '--dir');
}

/** `status` and `doctor` run this through the launcher. It prints "ok" only if both bundles of the hooks load. */
function checkHooks(): never {
  const bundles = ['hook', 'hook-later'].map((bundle) => run<object>(bundle, 'check'));
  if (bundles.every((exports) => Object.keys(exports).length > 0)) writeSync(1, 'ok\n');
  process.exit();
}

export function launch(argv: string[]): void {
  if (argv[0] === 'hook' && argv[1] === '--check') checkHooks();
  const typed = argv.includes('--help') || argv.includes('-h') ? 'help' : (commandNameIn(argv) ?? '');
  const command = /^[a-z-]{1,20}$/.test(typed) ? typed : 'needs';
  const bundle = command === 'hook' || OWN_BUNDLES.includes(command) ? command : 'cli';
  // The one-line status and the whole one run different code.
  const use = argv.includes('--short') ? `${command}-short` : command;
  const done = run<{ main(argv: string[], also: typeof cacheAlso): Promise<void> }>(bundle, use).main(argv, cacheAlso);
  if (!MAY_OUTLIVE_MAIN.includes(bundle)) done.then(exitIfIdle);
}
