export * from '../../domain/words/diffs'; // moved
