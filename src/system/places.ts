export * from './files/places'; // moved
