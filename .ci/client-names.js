// Fails where source code outside src/clients/ names a client. The examples in a command's help may.
const { readdirSync, readFileSync } = require('node:fs');

const registry = readFileSync('src/clients/registry.ts', 'utf8');
const names = [...registry.matchAll(/from '\.\/([\w-]+)\//g)].map(([, name]) => name);
if (names.length === 0) throw new Error('src/clients/registry.ts lists no client.');
const NAME = new RegExp(names.join('|'), 'i');
const HELP_EXAMPLE = /\bexample\(\s*command(?:,\s*(?:'[^'\n]*'|`[^`\n]*`))+/g;

// It lists files that steer an agent, whether or not that agent is a client of ours.
const GUARDED_FILES = 'src/domain/needs/guarded-roles.ts';

const files = ['src', 'schemas']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`))
  .filter((file) => /\.(tsx?|css|html)$/.test(file) && !file.startsWith('src/clients/') && file !== GUARDED_FILES);

for (const file of files) {
  const code = readFileSync(file, 'utf8').replace(HELP_EXAMPLE, (example) => example.replace(/./g, ''));
  for (const [index, line] of [file, ...code.split('\n')].entries()) {
    if (!NAME.test(line)) continue;
    console.error(`${file}:${index}: names a client. Move that knowledge to its folder in src/clients/.`);
    process.exitCode = 1;
  }
}
