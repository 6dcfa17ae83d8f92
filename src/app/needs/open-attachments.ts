export * from './pictures'; // moved
