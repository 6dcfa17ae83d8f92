export * from './layout'; // moved
