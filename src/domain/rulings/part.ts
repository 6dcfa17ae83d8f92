export * from './ruling'; // moved
