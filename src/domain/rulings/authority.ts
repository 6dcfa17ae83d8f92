export * from '../caller'; // moved
