export * from './run'; // moved
