import { orNothing } from '../../domain/errors';
import { crypto } from '../../system/state/keys';
import { KEY_PREFIX, PLAIN } from './keys';

// How the store's files lie on the remote's branch. They are spread over 64 x 64 folders by a hash of their names. So a
// commit rewrites three small trees, and no folder nears 3,000 entries below ten million records.

/** Says which layout the branch has. On a branch that release 1.1 wrote, it is the store's own file, with format 1. */
export const HEADER_FILE = 'store.json';
export const BRANCH_FORMAT = 2;

export interface StoreFile {
  /** Its path in the store. */
  file: string;
  bytes: Buffer;
}

export interface Layout {
  /** Tells layouts and keys apart, and gives no key away. */
  id: string;
  /** Where on the branch a file of the store lies. */
  pathOf(file: string): string;
  pack(stored: StoreFile): Buffer;
  /** Nothing for a blob that does not belong at this path. */
  unpack(path: string, blob: Buffer): StoreFile | undefined;
  /** The MAC that shows a commit to come from somebody with the key. */
  macOf?(text: string): string;
}

export function headerOf({ macOf }: Layout): string {
  return `${JSON.stringify({ format: BRANCH_FORMAT, encrypted: macOf !== undefined })}\n`;
}

function folderFor(hash: Buffer): string {
  return Buffer.from(hash.subarray(0, 2).map((byte) => byte % 64))
    .toString('hex')
    .replace(/../g, '$&/');
}

/** Release 1.1 kept a copy of the store's folder. It is only ever read. */
export const OLD_LAYOUT: Layout = {
  id: 'old',
  pathOf: (file) => file,
  pack: ({ bytes }) => bytes,
  unpack: (file, bytes) => ({ file, bytes }),
};

export const PLAIN_LAYOUT: Layout = {
  id: PLAIN,
  pathOf: (file) => folderFor(crypto().createHash('sha256').update(file).digest()) + encodeURIComponent(file),
  pack: ({ bytes }) => bytes,
  unpack(path, bytes) {
    const file = orNothing(() => decodeURIComponent(path.slice(path.lastIndexOf('/') + 1)));
    return file && PLAIN_LAYOUT.pathOf(file) === path ? { file, bytes } : undefined;
  },
};

const CIPHER = 'aes-256-gcm';
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export function newKey(): string {
  return KEY_PREFIX + crypto().randomBytes(KEY_BYTES).toString('hex');
}

/**
 * A path is the HMAC-SHA-256 of the file's name. A blob is the name, a newline and the file's bytes under AES-256-GCM,
 * as nonce, ciphertext and tag. Its path is the associated data, so it opens nowhere else. Each use has a key of its
 * own, from HKDF-SHA-256.
 */
export function encryptedLayout(key: string): Layout {
  const { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } = crypto();
  const secret = Buffer.from(key.slice(KEY_PREFIX.length), 'hex');
  const keyFor = (use: string): Buffer => Buffer.from(hkdfSync('sha256', secret, '', `needs git ${use}`, KEY_BYTES));
  const [forNames, forRecords, forCommits] = [keyFor('names'), keyFor('records'), keyFor('commits')];
  const pathOf = (file: string): string => {
    const hash = createHmac('sha256', forNames).update(file).digest();
    return folderFor(hash) + hash.toString('hex', 2, 18);
  };
  const pack = ({ file, bytes }: StoreFile): Buffer => {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, forRecords, nonce).setAAD(Buffer.from(pathOf(file)));
    return Buffer.concat([
      nonce,
      cipher.update(`${file}\n`),
      cipher.update(bytes),
      cipher.final(),
      cipher.getAuthTag(),
    ]);
  };
  const decrypt = (path: string, blob: Buffer): StoreFile => {
    const decipher = createDecipheriv(CIPHER, forRecords, blob.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
    decipher.setAAD(Buffer.from(path)).setAuthTag(blob.subarray(-TAG_BYTES));
    const text = Buffer.concat([decipher.update(blob.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
    const newline = text.indexOf('\n');
    return { file: text.toString('utf8', 0, newline), bytes: text.subarray(newline + 1) };
  };
  return {
    id: keyFor('id').toString('hex'),
    pathOf,
    pack,
    unpack: (path, blob) => orNothing(() => decrypt(path, blob)),
    macOf: (text) => createHmac('sha256', forCommits).update(text).digest('hex'),
  };
}
