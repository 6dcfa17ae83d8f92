export * from './wait'; // moved
