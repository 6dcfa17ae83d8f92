export * from '../../app/trust/adopt'; // moved
