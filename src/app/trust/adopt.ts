import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { RulingRecord } from '../../../schemas/ruling';
import { orNothing } from '../../domain/errors';
import { claimsPerson } from '../../domain/rulings/ruling';
import { decodeRuling } from '../../store/codec/ruling';
import { everyFolder, NEEDS, RULINGS } from '../../store/kinds/all';
import { copiesFile, keepWord, startFile } from '../../store/proof/proof';
import { Collection } from '../../store/records/collection';
import { counting, identityFile, type Progress, type Prover, type Store, storeExists } from '../../store/store';
import { temporaryFor, writeAtomically } from '../../system/files/atomic-write';
import { readJsonFile } from '../../system/files/read';
import { readBytes } from '../../system/files/rooted-files';
import { migrateTrustedKeys } from '../../system/state/keys';
import { journalLine } from '../../system/state/logs';

// Releases before 2.0 proved no ruling. So the first time that a machine opens a store, it takes what is there for
// proven. That happens once: the folder of receipts, which a sandbox cannot remove, shows that it has.

/**
 * On a need that wants proof, the only unproven ruling that can be genuine is one that this host made, before its
 * upgrade, for an asker on another host.
 */
function mayPredateUpgrade(store: Store, ruling: RulingRecord): boolean {
  const needs = new Collection(store, NEEDS, NEEDS.folder, []);
  const bytes = orNothing(() => readBytes(store, needs.fileOf(ruling.need)));
  // Parsing every need would double the time that this takes.
  const need = bytes && Buffer.from(bytes).includes('wantsProof') ? needs.read(ruling.need).record : undefined;
  return !need?.wantsProof || (!ruling.proof && ruling.host === store.host && need.pane.host !== store.host);
}

function copyWords(store: Store, folder: string, onProgress?: Progress): void {
  const rulings = new Collection(store, RULINGS);
  const journals = new Map<string, string>();
  for (const name of counting(rulings.names(), onProgress)) {
    const ruling = rulings.read(name).record;
    if (!ruling || !claimsPerson(decodeRuling(ruling)) || !mayPredateUpgrade(store, ruling)) continue;
    const file = copiesFile(folder, ruling.need);
    journals.set(file, (journals.get(file) ?? '') + journalLine(ruling.need, ruling));
  }
  for (const [file, text] of journals) writeFileSync(file, text, { mode: 0o600 });
  for (const { kind } of everyFolder().filter(({ kind }) => kind.isWord)) {
    for (const [name, record] of new Collection(store, kind).readAll().records)
      if (!('proof' in record)) keepWord(folder, kind, name, record);
  }
}

/** The same for a folder under any path, also after it was moved. */
function identityOf({ root }: Store): string {
  const { dev, ino, birthtimeMs } = statSync(root);
  return `${dev} ${ino} ${birthtimeMs}`;
}

/** The receipts that this machine keeps for the same store under another path. */
function receiptsUnderOtherPath(store: Store, folder: string): string | undefined {
  const identity = orNothing(() => identityOf(store));
  const others = (orNothing(() => readdirSync(dirname(folder))) ?? []).map((name) => join(dirname(folder), name));
  return identity && others.find((other) => readJsonFile(identityFile(other)) === identity);
}

function startReceipts(store: Store, folder: string, onProgress?: Progress): void {
  const known = receiptsUnderOtherPath(store, folder);
  if (known) {
    symlinkSync(basename(known), folder);
    return;
  }
  const draft = temporaryFor(folder);
  try {
    mkdirSync(draft, { recursive: true, mode: 0o700 });
    writeFileSync(startFile(draft), String(Date.now()));
    if (storeExists(store)) copyWords(store, draft, onProgress);
    if (!existsSync(folder)) renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** It never throws: a sandbox cannot write the state folder, and the next command outside one will. */
export function adoptStore(store: Store & { prover: Prover }, onProgress?: Progress): void {
  const { folder, env } = store.prover;
  orNothing(() => {
    migrateTrustedKeys(env);
    if (!existsSync(folder)) startReceipts(store, folder, onProgress);
    if (storeExists(store)) writeAtomically(identityFile(folder), JSON.stringify(identityOf(store)));
  });
}
