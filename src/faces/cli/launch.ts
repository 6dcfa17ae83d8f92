import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { codeCache } from '../../app/code-cache';
import { commandNameIn } from './command-name';

// Filled in by the build: a hash of the bundles, and the commands that have one of their own.
declare const BUILD: string;
declare const HOT_COMMANDS: string[];

interface Bundle {
  main(argv: string[]): void;
}

/** Runs a bundle from V8's code cache, which saves more start-up time than anything else that we do. */
export function launch(argv: string[]): void {
  const command = commandNameIn(argv) ?? 'needs';
  const asksForHelp = argv.includes('--help') || argv.includes('-h');
  const name = !asksForHelp && [...HOT_COMMANDS, 'hook'].includes(command) ? command : 'cli';
  const filename = `${__dirname}/${name}.js`;
  const cache = codeCache(process.env, BUILD, `${name}-${/^[a-z-]{1,20}$/.test(command) ? command : 'needs'}`);
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData: cache.data });
  if ((!cache.data || script.cachedDataRejected) && !asksForHelp) {
    // At the end of a good run, so that the cache holds every function that the command used.
    process.once('exit', (status) => status === 0 && cache.save(() => script.createCachedData()));
  }
  const bundle = { exports: {} as Bundle };
  script.runInThisContext()(bundle, require, __dirname);
  bundle.exports.main(argv);
}
