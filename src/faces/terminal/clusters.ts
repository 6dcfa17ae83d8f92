export * from './text'; // moved
