export * from './shown'; // moved
