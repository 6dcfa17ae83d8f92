export * from '../../system/files/cache-file'; // moved
