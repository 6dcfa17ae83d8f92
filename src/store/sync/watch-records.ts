export * from '../index/watch'; // moved
