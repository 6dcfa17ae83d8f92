export * from '../../domain/words/headline'; // moved
