export * from './stamps'; // moved
