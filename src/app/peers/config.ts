import { basename, dirname } from 'node:path';
import { NeedsError, orNothing } from '../../domain/errors';
import { same } from '../../domain/hash';
import { configuredTarget } from '../../peers/target';
import { readYaml } from '../../store/codec/read-yaml';
import { applyEdits, readUserFile, setupStateFile } from '../../system/settings/user-file';
import { loadConfig } from '../context/config';
import type { Context } from '../context/context';
import { withItem, withoutItem } from './edit-list';

function settingsIn(text: string): { entries: string[]; others: object } {
  const { peers, ...others } = (readYaml(text) ?? {}) as { peers?: unknown[] | null };
  return { entries: (peers ?? []).map(String), others };
}

/** Takes the entries that `isDropped` picks out of the config's `peers`, and adds one. It gives the config's path. */
export function editPeers({ env, caller }: Context, isDropped: (target: string) => boolean, added?: string): string {
  const path = loadConfig(env, caller.cwd).file;
  const file = readUserFile(path);
  const { entries, others } = settingsIn(file.text);
  const drops = entries.map((entry) => isDropped(configuredTarget(entry, dirname(path), env)));
  const longer = added === undefined ? file.text : withItem(file.text, 'peers', added);
  const text = drops.reduceRight((all, drop, index) => (drop ? withoutItem(all, 'peers', index) : all), longer);
  const wanted = { entries: entries.filter((_, index) => !drops[index]).concat(added ?? []), others };
  if (!orNothing(() => same(settingsIn(text), wanted))) {
    const hint = `Set this there by hand: peers: ${JSON.stringify(wanted.entries)}`;
    throw new NeedsError('fault', `The config ${path} is laid out in a way that cannot be edited safely.`, hint);
  }
  applyEdits([{ file, text, backupAs: setupStateFile(env, basename(path)) }], false);
  return path;
}
