export * from './programs/tmux'; // moved
