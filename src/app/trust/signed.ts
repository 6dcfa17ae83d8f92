export * from './keys'; // moved
