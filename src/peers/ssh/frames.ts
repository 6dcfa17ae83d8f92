import * as z from 'zod/mini';
import { NeedsError, orNothing } from '../../domain/errors';
import { DEEPEST_LEVEL, PARTS } from '../../store/sync/inventory';
import { MOST_RECORD_BYTES } from '../../system/files/rooted-files';

// Each end first writes a line with the oldest and newest version of the protocol that it speaks. That line never
// changes its form. Frames follow: two 32-bit lengths, a JSON header, and a body, which only a record has.

const VERSIONS = { oldest: 2, newest: 2 };
export const GREETING = Buffer.from(`\nneeds-peer ${VERSIONS.oldest} ${VERSIONS.newest}\n`);
const GREETED = /needs-peer (\d{1,6}) (\d{1,6})\n/;

const MOST_BANNER_BYTES = 256 * 1024;
const MOST_HEADER_BYTES = 4 * 1024 * 1024;
const LENGTHS_BYTES = 8;
/** Files in one request, and in one merge. */
export const BATCH_FILES = 1000;

const whole = z.int().check(z.gte(0));
const file = z.string().check(z.maxLength(512));
const text = z.string().check(z.maxLength(4096));

const headerSchema = z.discriminatedUnion('type', [
  // From the end that connects. `open`, `compare` and `merge` are each answered once, in order.
  z.object({ type: z.literal('open'), isLive: z.boolean(), dryRun: z.boolean() }),
  z.object({
    type: z.literal('compare'),
    level: whole.check(z.lte(DEEPEST_LEVEL)),
    buckets: z.array(z.tuple([whole, whole])).check(z.maxLength(PARTS)),
  }),
  z.object({ type: z.literal('want'), files: z.array(file).check(z.maxLength(BATCH_FILES)) }),
  z.object({ type: z.literal('merge') }),
  // From either end.
  z.object({ type: z.literal('record'), file, hash: whole }),
  // From the serving end.
  z.object({
    type: z.literal('differences'),
    split: z.array(z.tuple([whole, z.array(whole).check(z.length(PARTS))])),
    listed: z.array(z.tuple([whole, z.array(z.tuple([file, whole]))])),
  }),
  z.object({
    type: z.literal('state'),
    /** False where it only ends a push. */
    isAnswer: z.boolean(),
    written: z.array(file),
    writers: z.array(file),
    hasRecords: z.boolean(),
    /** Left out while it is unchanged. */
    unreadable: z.optional(z.array(z.object({ file, problem: text }))),
  }),
  z.object({ type: z.literal('working') }),
  z.object({ type: z.literal('failed'), message: text, hint: text }),
]);

export type Header = z.infer<typeof headerSchema>;
export type Frame = Header & { body: Buffer };
export type FrameOf<Type extends Header['type']> = Extract<Frame, { type: Type }>;
export type Send = (header: Header, body?: Uint8Array) => void;

export function garbled(what: string): NeedsError {
  const hint = 'Nothing but `needs` may write to the connection. Look for a start-up file that keeps printing.';
  return new NeedsError('fault', `The connection carried ${what}.`, hint);
}

export function encodeFrame(header: Header, body: Uint8Array = Buffer.alloc(0)): Buffer {
  const json = Buffer.from(JSON.stringify(header));
  const lengths = Buffer.alloc(LENGTHS_BYTES);
  lengths.writeUInt32BE(json.length, 0);
  lengths.writeUInt32BE(body.length, 4);
  return Buffer.concat([lengths, json, body]);
}

/** Cuts a stream into frames, after any banner and the greeting. A frame counts only once all of it is there. */
export class FrameReader {
  /** What came before the greeting. */
  banner = '';
  isGreeted = false;
  private chunks: Buffer[] = [];
  private size = 0;
  private needed = LENGTHS_BYTES;

  /** The names of the two ends, for an error that says which one to upgrade. */
  constructor(
    private readonly here: string,
    readonly there: string,
  ) {}

  push(chunk: Buffer): void {
    const rest = this.isGreeted ? chunk : this.afterGreeting(chunk);
    this.chunks.push(rest);
    this.size += rest.length;
  }

  next(): Frame | undefined {
    if (this.size < this.needed) return undefined;
    const bytes = this.chunks.length === 1 ? (this.chunks[0] as Buffer) : Buffer.concat(this.chunks);
    this.chunks = [bytes];
    const [headerBytes, bodyBytes] = [bytes.readUInt32BE(0), bytes.readUInt32BE(4)];
    if (headerBytes > MOST_HEADER_BYTES || bodyBytes > MOST_RECORD_BYTES) throw garbled('a frame over the size limit');
    const bodyAt = LENGTHS_BYTES + headerBytes;
    const end = bodyAt + bodyBytes;
    this.needed = end;
    if (this.size < end) return undefined;
    [this.chunks, this.size, this.needed] = [[bytes.subarray(end)], this.size - end, LENGTHS_BYTES];
    const { data } = headerSchema.safeParse(orNothing(() => JSON.parse(bytes.toString('utf8', LENGTHS_BYTES, bodyAt))));
    if (!data) throw garbled('a frame that is no part of the protocol');
    return { ...data, body: bytes.subarray(bodyAt, end) };
  }

  private afterGreeting(chunk: Buffer): Buffer {
    this.banner += chunk.toString('latin1');
    const found = GREETED.exec(this.banner);
    if (!found) {
      if (this.banner.length > MOST_BANNER_BYTES) throw garbled('over 256 KiB of text, and no greeting from `needs`');
      return Buffer.alloc(0);
    }
    const rest = Buffer.from(this.banner.slice(found.index + found[0].length), 'latin1');
    [this.banner, this.isGreeted] = ['', true];
    const [oldest, newest] = [Number(found[1]), Number(found[2])];
    if (newest >= VERSIONS.oldest && oldest <= VERSIONS.newest) return rest;
    const [older, newer] = newest < VERSIONS.oldest ? [this.there, this.here] : [this.here, this.there];
    const message = `\`needs\` on ${older} is too old to talk to the one on ${newer}.`;
    throw new NeedsError('fault', message, `Upgrade needs on ${older}. Nothing was written.`);
  }
}
