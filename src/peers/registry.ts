import { keepFolderLive, syncFolder } from './directory';
import { keepGitLive, syncGit } from './git/git';
import type { Carrier, Peer } from './peer';
import { keepSshLive, syncSsh } from './ssh/ssh';

export const CARRIERS: Record<Carrier, Peer> = {
  directory: { syncOnce: syncFolder, stayLive: keepFolderLive },
  git: { syncOnce: syncGit, stayLive: keepGitLive },
  ssh: { syncOnce: syncSsh, stayLive: keepSshLive },
};
