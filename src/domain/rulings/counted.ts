export * from './defaults'; // moved
