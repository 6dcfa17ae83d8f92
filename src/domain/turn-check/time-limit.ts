export * from './verdict'; // moved
