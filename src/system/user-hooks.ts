export * from './programs/user-hooks'; // moved
