export * from './programs/child-process'; // moved
