export * from './state/folder'; // moved
