export * from './patch'; // moved
