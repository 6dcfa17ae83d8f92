export * from './edit-toml'; // moved
