export * from './sync'; // moved
