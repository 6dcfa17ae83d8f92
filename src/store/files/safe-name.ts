export * from '../../system/files/rooted-files'; // moved
