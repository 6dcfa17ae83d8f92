export * from './proof'; // moved
