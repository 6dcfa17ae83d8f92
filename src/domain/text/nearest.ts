export * from './words'; // moved
