export * from './hook-protocol'; // moved
