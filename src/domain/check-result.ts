export * from './errors'; // moved
