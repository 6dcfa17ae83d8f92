export * from './inventory'; // moved
