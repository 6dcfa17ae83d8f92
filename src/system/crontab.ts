export * from './programs/crontab'; // moved
