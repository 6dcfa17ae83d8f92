// Whether an `rm` takes more than what a build or an install puts back.

const CACHE =
  /(?:^|\/)(?:node_modules|__pycache__|\.(?:cache|\w+[_-]cache|eslintcache|next|nuxt|turbo|vite|svelte-kit|angular|gradle|tox|venv|nyc_output|dart_tool)|[\w*]+\.egg-info|DerivedData|(?:tmp|var|bootstrap)\/cache|\.npm\/_cacache)(?:\/|$)/;
const BUILD_OUTPUT =
  /^(?:\.\/)?(?:(?:[\w*-]+\/)*(?:dist|build|coverage)|out|obj|target|_build|_site|htmlcov|venv|tmp)(?:\/|$)/;
const LOCK_FILE = /^(?:package-lock\.json|yarn\.lock|pnpm-lock\.yaml)$/;
const SCRATCH = /^\/(?:tmp\/.|var\/tmp\/.|var\/lib\/apt\/lists)/;
const DATABASE_FILE = /\.(?:db|sqlite3?|rdb|dump)\b/;
const RECURSIVE = / (?:-[a-zA-Z]{0,4}[rR][a-zA-Z]{0,4}|--recursive|-Recurse)\b/;
/** Where a sentence goes on after the command. */
const ENGLISH =
  /^(?:and|then|to|so|or|but|if|in|on|at|as|for|from|with|before|after|first|again|here|now|too|twice|already|locally|manually|afterwards|ran|made|once|which|because|when|is|was|will|would|did|does|should|(?:fix|clear|help|solve|work|free)(?:e?s|e?d)?|[-–—]+)$/;

function isDisposable(path: string): boolean {
  if (/\.\.|[{,]|\$\(/.test(path.replace(/\$\{\w+\}/g, '$V'))) return false;
  return [CACHE, BUILD_OUTPUT, LOCK_FILE, SCRATCH].some((kind) => kind.test(path));
}

/** The paths among a command's words. After the sentence resumes, only one that is listed on ("and /data") counts. */
function targetsIn(words: string[], isProse: boolean): string[] {
  const targets: string[] = [];
  let listing = true;
  let resumed = false;
  for (const written of words) {
    const word = written.replace(/["']/g, '').replace(/[)\],]+$/, '');
    if (/^\d?>/.test(word)) break;
    if (word === '' || /^-(?:-|-?\w.*)$/.test(word)) continue;
    if (isProse && ENGLISH.test(word)) {
      resumed = true;
      listing &&= word === 'and' || word === 'or' || word === 'then';
    } else if (!resumed || (listing && /[/~]/.test(word))) targets.push(word);
    else listing = false;
    // In code, the string that holds the command ends here.
    if (!isProse && /["'][)\],]+$/.test(written)) break;
    resumed ||= isProse && written.endsWith(',');
  }
  return targets;
}

export function removesData(program: string, args: string, isProse: boolean): boolean {
  if (program !== 'rm' && program !== 'rimraf' && program !== 'remove-item') return false;
  const isRecursive = RECURSIVE.test(args) || (program === 'rimraf' && /^ ["']?[/~]/.test(args));
  if (!isRecursive && !DATABASE_FILE.test(args)) return false;
  const targets = targetsIn(args.split(' '), isProse);
  const kept = targets.filter((path) => !isDisposable(path));
  return isRecursive ? targets.length === 0 || kept.length > 0 : kept.some((path) => DATABASE_FILE.test(path));
}
