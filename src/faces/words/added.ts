export * from '../../domain/words/needs'; // moved
