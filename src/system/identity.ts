export * from './state/identity'; // moved
