export * from './mergers'; // moved
