export * from './needs'; // moved
