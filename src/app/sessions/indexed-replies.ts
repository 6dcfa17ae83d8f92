export * from './replies'; // moved
