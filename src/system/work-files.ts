export * from './files/work-files'; // moved
