export * from './outlines'; // moved
