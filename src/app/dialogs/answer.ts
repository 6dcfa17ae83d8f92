export * from './show'; // moved
