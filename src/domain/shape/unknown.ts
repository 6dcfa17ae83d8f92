export * from './validate'; // moved
