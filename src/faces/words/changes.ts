export * from '../../domain/words/changes'; // moved
