export * from './read'; // moved
