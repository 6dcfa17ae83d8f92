export * from './table'; // moved
