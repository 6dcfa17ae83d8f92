export * from './files/write-work-files'; // moved
