export * from '../../system/settings/invocation'; // moved
