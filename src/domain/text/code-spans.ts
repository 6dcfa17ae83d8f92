export * from './sentences'; // moved
