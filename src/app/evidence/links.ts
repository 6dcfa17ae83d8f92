import type { Need } from '../../../schemas/need';
import type { FileChange } from '../../domain/evidence/stored';
import { realFileOf } from '../../system/real-file';
import { areOneFileByCase, isPresent } from '../../system/work-files';

export type Links = Need['evidence']['links'];

export function targetOf(path: string): string {
  return realFileOf(path)?.path ?? path;
}

/** The links as they were at `add`. Undefined for a record with no `checkout`, whose writer did not note them. */
export function linksAtAdd({ evidence, checkout }: Need): Links {
  return evidence.links ?? (checkout && []);
}

export function targetAtAdd(path: string, links: NonNullable<Links>): string {
  return links.find((link) => link.path === path)?.target ?? path;
}

/** Why a change would now land in another file than the one that was asked about. */
export function whyRedirected({ path, patch, renamedFrom }: FileChange, links: Links): string | undefined {
  if (!links) return undefined;
  const removed = patch.action === 'delete' ? path : renamedFrom;
  for (const name of renamedFrom ? [path, renamedFrom] : [path]) {
    const then = targetAtAdd(name, links);
    const now = targetOf(name);
    // A link that the diff itself removes leads nowhere once that is done.
    const isRemoved = name === removed && now === name && !isPresent(name);
    if (now === then || isRemoved || areOneFileByCase(now, then)) continue;
    return `a link has changed: ${name === path ? 'it' : name} is now ${now}, and the ask was about ${then}`;
  }
  return undefined;
}
