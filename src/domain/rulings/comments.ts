export * from './news'; // moved
