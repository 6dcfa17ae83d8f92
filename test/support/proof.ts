import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import YAML from 'yaml';
import { ourFolder } from '../../src/system/files/places';
import { ownPublicKey } from '../../src/system/state/keys';

/** `truster` takes the person's word from each of `hosts`, as after `needs trust`, with no sync needed. */
export function trust(truster, ...hosts) {
  const file = join(stateOf(truster), 'trusted.json');
  const known = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : [];
  const keys = hosts.map((host) => ({ host: host.host, publicKey: ownPublicKey(host.env) }));
  mkdirSync(stateOf(truster), { recursive: true });
  writeFileSync(file, JSON.stringify([...known, ...keys]));
}

/** Each of these machines trusts the others. */
export function paired(...boxes) {
  for (const box of boxes) trust(box, ...boxes.filter((other) => other.host !== box.host));
  return boxes;
}

export function stateOf(box) {
  return ourFolder(box.env, 'STATE');
}

/** Writes a ruling into the store as an outsider would: the person's yes, unless `fields` say otherwise. */
export function forge(box, need, fields = {}) {
  const ruling = {
    id: `${need.id}-${randomBytes(6).toString('hex')}`,
    need: need.id,
    needCreatedAt: need.createdAt,
    digest: need.digest,
    key: 'y',
    note: '',
    hold: false,
    by: 'person',
    at: new Date(Date.now() + 1000).toISOString(),
    host: box.host,
    sessionId: '',
    ...fields,
  };
  box.write(join(box.store, `rulings/${ruling.id}.yaml`), YAML.stringify(ruling));
  return ruling;
}

export function rulingFiles(box, id = '') {
  const folder = join(box.store, 'rulings');
  return readdirSync(folder).flatMap((name) => (name.startsWith(id) ? join(folder, name) : []));
}

/** As if this machine had yet to see the rulings whole: it keeps its receipts, and loses its copies. */
export function dropCopies(box) {
  const folder = join(stateOf(box), 'receipts');
  for (const file of readdirSync(folder, { recursive: true }))
    if (file.includes('/rulings-')) rmSync(join(folder, file));
}
