export * from './state/keys'; // moved
