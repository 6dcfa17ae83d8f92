export * from '../../domain/words/history'; // moved
