export * from './peer'; // moved
