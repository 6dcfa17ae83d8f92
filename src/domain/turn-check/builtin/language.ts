import { type Block, toBlocks } from './sentences';

/** How much speaks for English, and how much is left that we do not know. */
interface Weights {
  known: number;
  unknown: number;
}

const LINES_READ = 20;
const CLOSING_SENTENCES = 2;
/** An ask can stand above a list of this many options. Further up, only a longer sentence counts. */
const LAST_LIST = 6;
const NOT_PROSE = /`[^`]{1,400}`|\[[^[\]]{0,200}\]\([^()]{0,400}\)/g;
const QUOTATION = /["“«「][^"“”«»「」]{1,300}["”»」]|(?<!\S)'[^']{1,100}'(?![a-z])/g;
/** Scripts that put no space between words are set apart from the code and names that they touch. */
const UNSPACED = /[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff\uf900-\ufaff\uff66-\uff9f]+/g;
/** A lone word between commas, as in a list of packages. */
const LISTED_NAME = /, [a-z]{2,20}(?=[,.)])/g;
const SENTENCE_END = /[.!?;…][*_)]{0,3}\s+|[。！？؟।]|\s[—–-]\s|—/;
const WORD = /^[^\p{L}\p{N}/.@#$<-]{0,4}(\p{L}[\p{L}\p{M}\u200c'’-]*)[^\p{L}\p{N}/(=]{0,6}$/u;
const ENDING = /(?:e?s|ies|[es]r|ers|est|able|ment|ness|ful|less)$/;
const ENGLISH_ENDING = /^[a-z]{3,}(?:[^e]ed|ing|ings|ly|ity|ness|ous)$|^[a-z]+(?:n't|'(?:ll|re|ve|d))$|^i'm$/;

let points: Map<string, number> | undefined;

function pointsOf(word: string): number | undefined {
  points ??= new Map(
    [SHARED, WORDS, GRAMMAR].flatMap((list, worth) => list.split(/\s/).map((each) => [each, worth] as const)),
  );
  const found = points.get(word) ?? (ENGLISH_ENDING.test(word) ? 1 : undefined);
  if (found !== undefined) return found;
  const stems = [
    word.replace(/'?s$/, ''),
    word.replace(/ies$/, 'y'),
    word.replace(ENDING, ''),
    word.replace(/e?d$/, ''),
    word.replace(/d$/, ''),
    word.replace(/^(?:un|re|pre|sub)/, ''),
  ];
  return stems.some((stem) => stem.length > 2 && points?.has(stem)) ? 1 : undefined;
}

/** Paths, identifiers, numbers and emoji are no words. */
function wordsIn(sentence: string): string[] {
  const words = sentence.split(/[\s，、：（）]+/).flatMap((token) => WORD.exec(token)?.[1]?.replaceAll('’', "'") ?? []);
  const isShouted = words.length > 2 && sentence === sentence.toUpperCase();
  return isShouted ? words.map((word) => word.toLowerCase()) : words;
}

function weigh(sentence: string): Weights {
  const weights = { known: 0, unknown: 0 };
  for (const [at, word] of wordsIn(sentence).entries()) {
    const lower = word.toLowerCase();
    const parts = lower.split('-').map(pointsOf);
    const isName = at > 0 ? word !== lower : word.slice(1) !== lower.slice(1);
    if (parts.at(-1) !== undefined) weights.known += isName ? Math.min(parts.at(-1) ?? 0, 0.5) : (parts.at(-1) ?? 0);
    else if (isName || (parts.length > 1 && parts[0])) continue;
    else if (word.search(UNSPACED) === 0) weights.unknown += Math.min(word.length, 4);
    else if (word.length > 1 || 'eouàèé'.includes(word)) weights.unknown += /^[a-z'-]+$/.test(lower) ? 1 : 2;
  }
  return weights;
}

function sentencesOf({ text }: Block): Weights[] {
  const prose = text.normalize('NFC').replace(NOT_PROSE, ' 0 ');
  const unquoted = prose.replace(QUOTATION, ' 0 ');
  // A line that is all quotation is the agent's own.
  return (/[^\s0*.]/.test(unquoted) ? unquoted : prose)
    .replace(LISTED_NAME, ',')
    .replace(UNSPACED, ' $& ')
    .split(SENTENCE_END)
    .map(weigh)
    .filter(({ known, unknown }) => known + unknown > 0);
}

/**
 * Whether the end of a message is shown to be English, by the words that we know. No other language is listed. An ask
 * comes last, so the closing sentences are judged more strictly than those before them, where a list of odd names is common.
 */
export function isReadable(message: string): boolean {
  const lines = toBlocks(message)
    .filter(({ text }) => text !== '')
    .slice(-LINES_READ);
  const sentences = lines.flatMap((line) => sentencesOf(line).map((weights) => ({ ...weights, kind: line.kind })));
  const total = (key: keyof Weights): number => sentences.reduce((sum, each) => sum + each[key], 0);
  if (total('unknown') > total('known')) return false;
  return sentences.every(({ known, unknown, kind }, at) => {
    const fromEnd = sentences.length - 1 - at;
    const isClosing = kind === 'text' ? fromEnd < CLOSING_SENTENCES : fromEnd === 0 && unknown > 1 && known < 2;
    if (!isClosing) return unknown < (fromEnd < LAST_LIST ? 4 : 7) || unknown <= 2 * known;
    return unknown <= known || (unknown < 2 && fromEnd > 0);
  });
}

/** The words of English grammar. Other languages borrow English nouns and verbs, but not these. */
export const GRAMMAR = `
the and that this these those with without from for you your our they their them its it is are were been being have
has had does did not but if when which what where how who there here now then than would should could can may must be
by of or at we my all any each both only still just into about after before because`;

/** English words that other languages have too, so that they show nothing either way. */
export const SHARED = 'a i in on an as so no to do me he us am was per etc vs also will come fine op';

/** Everyday and programming words, without their endings. A word that trips a false alarm belongs here. */
export const WORDS = `
abbreviation able abort above absence absent absolute accept access account accuracy ack acknowledge across action
active acts add address adjust admin affects afterwards again against age agent ago agree ahead aim alias alive
allocates allow allowance alone along alphabets already alright alters always ambiguous among amount announcement
another answer anyway anywhere apart api app appear appearance append application approach approval approve
architecture arg argument around array arrival arrive arrows ask asker assertion assistant async atomic attaches
attachment attempts attention audit auth authenticate author authoritative authorize avoids await away awesome awkward
back backend backfill background backoff backspace backtrace backup backward bad badges balance banner bar bare
baseline bash batch battery bearer becomes begin behavior behaviour behind bell belongs below bench benchmark beside
best between beyond big binary binds biome bisect bit black blank blinks block board body boolean boot bot bounds box
brackets branch break breakpoint bridge brief bring broken brought browser bucket budget buffer bug build built bump
bundle busier busiest button bye bytes cache cachegrind call callback caller came camera cancel candidates cannot cap
capture card carry case catch cause change changelog character charger cheap check checklist cheers chime choice
choose chore chose chosen chrome chromium ci circle clarify class classifier clean cleanup clear cli click
client clock clone close closure cloud cluster code cold collection collide colour column comes command comment
commit common compare compatible compile compiler complete completion component composite conclusion confidence config
configuration confirm confirmation conflict connection consent consequence console consumer container content context
continue control convention conversation cookie cool copy core correct correctness cost count couple cover coverage
cpu crash create credential credit critical cron crontab css cues currency current cursor curve cut cyrillic daemon
damage dark dashboard dashes data database date day db dead deadline deadlock debian debug decide decision
declarations declare dedupe deep default defect delay delete deliberate delivery demo dep dependency depends deploy
deployment depth derives describe description design desktop destroy destruction destructive detail detector detects
deterministic dev development device devin dialog died diff difference different digest digit dir direction directives
directory disable disagree discard disk dismiss dismissal displays distance django doc dock docker doctor
documentation doing domain done down downgrade download downstream draft draw drawn drew drift drive driver drizzle
droid drop dropbox dry duration earlier easy edges edit editor effect eight either else elsewhere emoji empty enable
encodings end endpoint english enjoy enough enter entry env environment epoch equal era error escapes eval evaluation
evaluator even event every everyday everywhere evidence exact example excellent exception excerpts executable execute
exist exit expect expires explain explanation explore explorer export extension extract eye face factory fades fail
failure fallback falls far fast faster fault favour feat feature fee feeds feels fell fence fetch few fewer field
fifth figure file fills filter final find finders fingerprint finish firefox fires firewall firmware first fish fit
five fix fixture flag flake flaky flash flat fleet flicker flight flow fly focus fold folder follow font footer force
foreign form format formatter forward found four frameworks free freeze fresh friday frontend frozen full function
further fuzzer game gap gate gave gear generic gesture get git give given glad global glossary go golden gone good
goodbye got gotcha grammar grant great green greys grow growth guarantees guard gui half halfway hand handle handler
handoff handshake hangs happen happy hard harm harmless hash header headless health healthy heap hear heard heavy held
hello help helper hey hi hidden hide high highest history hit hold home honours hook host hostname hot hotfix hour
however http human hunk icon ide idempotent idle ids ignore image impact implement implementation implementer import
importer improve inbox include indent indentation index indexer infrastructure initialize inline inner input insert
inside install installation installer instance instant instead instructions integer integrate integration interactive
interface internal internet invalid inventory investigate invite ios irreversible issue item itself japanese job join
json judge judgement jumps keep kept kernel key keyboard kill kind know known label lack lag lands language laravel
large larger last late latency later latest layers layout leads leak lean lease least leave left legacy length less
let letter level lgtm lib library licence life light like limit line linear link linker lint linter linux list listen
listener little live load loader local locale lock log logic login logo logout long longer longest look lookup loop
loopback lose loser loss lost lot low lower luck machine made main maintenance major make makers manifest manual many
map margin mark marker match matter max mean meant meanwhile measurement median medium meets member memory mend
mention merge merger message method metric mid middleware midnight migrate migration milestone million milliseconds
min mind minor minute mirrors misread misses mistakes mix mobile mock modal mode model module monday money monitor
more most mount move ms much multiples mutex myself name namesake nameservers namespaces nand narrow native natural
navbar near nearest need neither network never new newer newest newline next nextcloud nice night nil nine nit nobody
noise none nonsense nope normal normalize note notice notification notifier notify nowhere npm ntfy null number object
objections obstacle odd off offline oil ok okay old older oldest once ones onto oops open operation opt optimize
option optional order ordinary organisation origin other otherwise ours outcome outer outline outlives output outranks
outside outweighs over overlaps overlay override overrule overview overwrite overwritten own owner package pad page
pager pagination paid paint pair pane panel parallel parameters parent parse parser part pass password past paste
patch path patience pattern payload pays peak peer people perfect performance period permission persist person phase
phone pick picture pids piece pin ping pipe pipeline place placeholder placement plain plan plays please plug plus
pnpm pods point policy polish pool pop popup port post postgres power pr precision prefer preference prefix present
preset press preview previous price print prisma private privileges probability problem process production program
progress project promise prompt propagate property prose protection protocol provider proxy public publish pull pulumi
punctuation pure purge purpose push put python quadratic query question queue quick quicker quiet quits quota
quotation quotes race rails raise ran random range rate raw reach read readable reader readme ready real reason rebase
reboot rebuild rebuilt recall receive recent recipes recommend recommendation recomputes reconcile record red
redaction redirect ref refactor refills refresh refusal refuse regenerate region registers registrar registry
regression reject relative relay release reload remain remembers reminder remote remove rename reopens repeat replace
repo report repository reproduce request requires rerun research researchers reset resolve respond response responsive
rest restart restore restructure result resume retention retry return reversible revert review reviewer revision
revoke rewrite rewritten rich right rises risk risky rival role roll rollback rollout room root rotate rotation round
route router row rsync rule run safari safe safety same sample sandbox save saw say scalar scan schedule schema scope
scratch screen screenshot script scrolls search second secret section security see seems seen select selection send
sense sent sentence separate serial serious server serves service session set setgid settles setup seven several
severity sha shall shape shard share sheet shell ship short show shown shut shutdown side sidebar signature silence
silent simpler simplify simulator since single sites sits situation size skill skips slack sleeps slip slow slower
slowest small smaller smallest smoke snapshot socket some soon sooner sorry sort sounds source space spare speaks spec
spent spike spin spinner split spread sql squash ssh stack stale stalls stamp stand start stash state statement status
stay stderr stdin stdio stdout steep step stop store straight stream streamable strength stub style subagent subfolder
subject submit submodule subquery subscription substates succeeds success successful successor such sudo suffix
suggest suite suits sum summarise summary support sure surface survive suspends swap sweep switch symlinks sync
synchronous syntax synthesis system tab table tablet tag tail tailscale take taken target task taskwarrior tell temp
template temporary ten tenant tenth terminal terraform test text thank theme theory thing think third thousands thread
three threshold through throws tick ticket tidy tied ties tight time timeout timer timings tip title tmpfs tmux toast
today together token told tombstone tomorrow took tool tooltip top topic totals touch towards trace track transcript
transit translation travel treatment triples trust try tsconfig tunnel turn tweak twelve twenty twice two type
typecheck typo udev ui unable unclear under understood underway undo undone unique unit unknown unless unlock unplug
unreachable unreadable unseen unset unsure until unwritable up update upgrade upload upstream urgent url usable usage
use useful user usual valid validate validation value vanish variable vector vercel verdict verification verifiers
verify version very via view virtual vision visit volume wait wake wakeup walk want war warm warn watch watcher way
web webhook week weighs welcome well went whatever whenever wherever whether while whitespace whoever whole whose why
width win window winner wip wire withdraw withdrawal withdrawn withdrew within word work worker workflow workspace
worktree worth wrapper writable write writer written wrong wrote yeah yep yes yet younger yours yourself zero zip zone`;
