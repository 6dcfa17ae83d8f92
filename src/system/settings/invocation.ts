export * from '../launcher/launcher'; // moved
