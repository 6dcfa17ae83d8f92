export * from '../../system/files/poll'; // moved
