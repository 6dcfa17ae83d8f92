export * from './notes'; // moved
