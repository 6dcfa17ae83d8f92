export * from './read-yaml'; // moved
