export * from './history'; // moved
