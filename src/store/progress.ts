export * from './store'; // moved
