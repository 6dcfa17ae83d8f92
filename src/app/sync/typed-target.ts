import { existsSync } from 'node:fs';
import { NeedsError, orNothing } from '../../domain/errors';
import { shellWord } from '../../domain/text/shell-words';
import { carrierOf, MASK, targetOfEntry, withoutPassword } from '../../peers/peer';
import { type Address, formatAddress, parseAddress } from '../../peers/ssh/address';
import { expandPath } from '../../system/files/places';
import type { Context } from '../context/context';

/** `[user@]host[:path]`, as for `scp`. A slash before the colon makes it a folder. */
const SCP_FORM = /^((?:\w[\w.@+-]*@)?(?:\w[\w.+-]*|\[[^\]/]+\]))(?::(.*))?$/s;

/** Nothing for another kind of peer, or for an entry of the config that is no address. */
export function addressOf(target: string): Address | undefined {
  return carrierOf(target) === 'ssh' ? orNothing(() => parseAddress(target)) : undefined;
}

/** The target for what a person typed. A folder that exists, or that the config names, stays a folder. */
export function typedTarget({ caller, config, env }: Context, typed: string): string {
  if (typed === '') throw new NeedsError('usage', 'The target is empty.', 'Name a folder, an ssh host or git+URL.');
  const folder = expandPath(typed, caller.cwd, env);
  // What can only be a path is not looked at, as its mount may hang.
  const isPath = carrierOf(typed) === 'directory' && /^[^:]*\//.test(typed);
  if (isPath || config.peers.includes(folder) || existsSync(folder)) return folder;
  if (config.peers.includes(typed)) return typed;
  const carrier = carrierOf(typed);
  const shown = withoutPassword(typed);
  if (carrier === 'git' && shown === typed && typed.includes(MASK))
    throw new NeedsError('usage', `${typed} lacks its password.`, `Write that in the place of ${MASK}.`);
  if (carrier === 'git')
    return targetOfEntry(typed.replace(/(?<=^git\+)\..*/s, (path) => expandPath(path, caller.cwd, env)));
  if (carrier === 'ssh') return formatAddress(parseAddress(typed));
  if (/^\w+:\/\/|^[^/]+:.*\.git$/.test(typed)) {
    const hint = `For a git remote, write ${shellWord(`git+${shown}`)}.`;
    throw new NeedsError('usage', `${shown} is neither a folder nor an ssh host.`, hint);
  }
  const [, login, path] = SCP_FORM.exec(typed) ?? [];
  if (login === undefined) return folder;
  return formatAddress(parseAddress(formatAddress({ ...parseAddress(`ssh://${login}`), path })));
}

/** Two targets may name one store, and differ in how they run `needs` there. */
export function isSamePeer(one: string, other: string): boolean {
  const storeOf = (target: string): string => {
    const address = addressOf(target);
    return address ? formatAddress({ ...address, command: undefined }) : target;
  };
  return storeOf(one) === storeOf(other);
}

/** As `typedTarget`, but a peer of the config is reached the way that it was saved. */
export function savedTarget(context: Context, typed: string): string {
  const target = typedTarget(context, typed);
  if (addressOf(target)?.command) return target;
  return context.config.peers.find((known) => isSamePeer(known, target)) ?? target;
}
