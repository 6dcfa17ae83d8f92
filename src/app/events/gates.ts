export * from './events'; // moved
