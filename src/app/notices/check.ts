export * from './channel'; // moved
