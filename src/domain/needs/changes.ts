export * from './amendment'; // moved
