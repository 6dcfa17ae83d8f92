export * from './rule'; // moved
