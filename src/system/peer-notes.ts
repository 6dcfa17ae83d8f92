export * from './state/peer-notes'; // moved
