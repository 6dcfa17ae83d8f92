export * from './offers'; // moved
