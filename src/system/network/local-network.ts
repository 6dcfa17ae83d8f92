// macOS may deny the local network to a launchd agent, and never to Terminal. The agent is told only of a missing route.

export const LOCAL_NETWORK_MEND =
  'macOS may deny the service the local network: allow node in System Settings > Privacy & Security > Local Network, or run `needs link` in Terminal';

export function withLocalNetworkMend(failure: string): string {
  const mayBeDenied = process.platform === 'darwin' && /No route to host|EHOSTUNREACH/i.test(failure);
  return mayBeDenied ? `${failure.replace(/\.$/, '')}. ${LOCAL_NETWORK_MEND}` : failure;
}
