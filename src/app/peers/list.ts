export * from './peers'; // moved
