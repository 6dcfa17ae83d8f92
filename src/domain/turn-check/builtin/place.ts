export * from './asks'; // moved
