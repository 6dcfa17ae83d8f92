import { textsOfNeed } from '../../domain/needs/view';
import { readCache, writeCache } from '../cache/cache-file';
import type { NeedReader } from '../records/need-reader';
import type { ClosedNeed } from './closed-needs';

type Words = Record<string, [version: string, words: string]>;

/**
 * The words of closed needs, so that only the first search reads their records. There is a file for each day of
 * closing, and one is held at a time. Call `save` at the end.
 */
export class ClosedWords {
  private file = '';
  private words: Words = {};
  private isChanged = false;

  constructor(private readonly needReader: NeedReader) {}

  of([at, id, , , , version]: ClosedNeed): string {
    this.turnTo(`${this.needReader.store.cache}/words/${at.slice(0, 10)}`);
    const known = this.words[id];
    if (known?.[0] === version) return known[1];
    const { found } = this.needReader.read(id);
    if (!found) return '';
    const words = [...new Set(textsOfNeed(found).join(' ').split(/\s+/))].join(' ');
    this.words[id] = [version, words];
    this.isChanged = true;
    return words;
  }

  save(): void {
    if (this.isChanged) writeCache(this.file, () => Buffer.from(JSON.stringify(this.words)));
    this.isChanged = false;
  }

  private turnTo(file: string): void {
    if (file === this.file) return;
    this.save();
    this.file = file;
    this.words = JSON.parse(readCache(file)?.toString() ?? '{}');
  }
}
