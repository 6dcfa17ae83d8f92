export * from '../projects'; // moved
