export * from './waiting-hook'; // moved
