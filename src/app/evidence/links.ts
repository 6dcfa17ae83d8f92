export * from './reach'; // moved
