export * from './send'; // moved
