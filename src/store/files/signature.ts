export * from '../../system/files/signature'; // moved
