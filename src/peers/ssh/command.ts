export * from './address'; // moved
