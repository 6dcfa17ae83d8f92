export * from './records'; // moved
