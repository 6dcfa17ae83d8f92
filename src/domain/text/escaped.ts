export * from './visible'; // moved
