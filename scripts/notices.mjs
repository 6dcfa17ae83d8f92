import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

function notice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((entry) => /^(licen[cs]e|copying)/i.test(entry));
  if (!file) throw new Error(`${name} is bundled, but ${folder} has no licence file to pass on.`);
  return `${name} ${version} (${license})\n\n${readFileSync(join(folder, file), 'utf8').trim()}\n`;
}

/** The licence of every package that one of these files belongs to. */
export function notices(files) {
  const folders = new Set(files.flatMap((file) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const parts = ['The files in this folder hold code from these packages.\n', ...[...folders].sort().map(notice)];
  return parts.join(`\n${'-'.repeat(80)}\n\n`);
}
