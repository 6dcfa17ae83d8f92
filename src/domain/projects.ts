import type { Checkout } from '../../schemas/need';
import { lastPartOf } from './text/words';

/** A need, or anything else that has a folder. */
export type InProject = { project?: string | undefined } & ({ cwd: string } | { pane: { cwd: string } });

/** Where a record names no project, its folder's name stands in. */
export function projectOf(record: InProject): string {
  return record.project || lastPartOf('cwd' in record ? record.cwd : record.pane.cwd);
}

/** Names match in any case, and however their accents are encoded. */
export function projectKey(name: string): string {
  return name.trim().normalize().toLowerCase();
}

export function isInProject(record: InProject, name: string): boolean {
  return projectKey(projectOf(record)) === projectKey(name);
}

/** The groups come in the order of their first items. */
export function groupedByProject<T>(items: readonly T[], nameOf: (item: T) => string): { name: string; items: T[] }[] {
  const groups = new Map<string, { name: string; items: T[] }>();
  for (const item of items) {
    const name = nameOf(item);
    const group = groups.get(projectKey(name)) ?? { name, items: [] };
    group.items.push(item);
    groups.set(projectKey(name), group);
  }
  return [...groups.values()];
}

// Whether two asks, perhaps from different clones and hosts, are about the same project and the same file.

/** Where an ask was made. `checkout` is unknown for an older record whose folder cannot be looked at from here. */
export interface Place {
  host: string;
  cwd: string;
  checkout: Checkout | undefined;
}

export function lastPart(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** A repository is known by the folder that contains it, and by each repository that it was cloned from. */
export function projectName({ root, repository = root }: Checkout): string {
  return lastPart(repository) || repository;
}

function namesOf({ cwd, checkout }: Place): string[] {
  if (!checkout) return [lastPart(cwd).toLowerCase()];
  return [projectName(checkout), ...(checkout.remotes ?? []).map(lastPart)].map((name) => name.toLowerCase());
}

export function hostedRemotes({ remotes = [] }: Checkout): string[] {
  return remotes.filter((remote) => !remote.startsWith('/'));
}

export function isWithin(path: string, folder: string): boolean {
  return `${path}/`.startsWith(`${folder}/`);
}

function isSameOnOneHost(a: Checkout, b: Checkout): boolean {
  if (a.root === b.root) return true;
  if (!a.repository && !b.repository) return isWithin(a.root, b.root) || isWithin(b.root, a.root);
  const theirs = [b.repository, ...(b.remotes ?? [])];
  return [a.repository, ...(a.remotes ?? [])].some((address) => address && theirs.includes(address));
}

export function isSameProject(a: Place, b: Place): boolean {
  if (a.checkout && b.checkout) {
    if (a.host === b.host) return isSameOnOneHost(a.checkout, b.checkout);
    const [ours, theirs] = [hostedRemotes(a.checkout), hostedRemotes(b.checkout)];
    if (ours.length > 0 && theirs.length > 0) return ours.some((remote) => theirs.includes(remote));
    return namesOf(a).some((name) => namesOf(b).includes(name));
  }
  // The working directory may be any folder of the project, so each of its parts may be the project's name.
  const liesIn = ({ cwd, checkout }: Place, other: Place): boolean =>
    !checkout && namesOf(other).some((name) => cwd.toLowerCase().split('/').includes(name));
  return liesIn(a, b) || liesIn(b, a);
}

function fromRoot(path: string, { checkout }: Place): string | undefined {
  return checkout && isWithin(path, checkout.root) ? path.slice(checkout.root.length) : undefined;
}

/**
 * Whether two paths name one file of a project. Where a project's root is unknown, the ends of the paths are compared.
 */
export function isSameFile(path: string, place: Place, otherPath: string, other: Place): boolean {
  if (path === otherPath) return true;
  const [ours, theirs] = [fromRoot(path, place), fromRoot(otherPath, other)];
  if (ours && theirs) return ours === theirs;
  if (ours) return otherPath.endsWith(ours);
  return path.endsWith(theirs ?? `/${lastPart(otherPath)}`);
}
