import { oneOf } from './phrases';

/** What a person does away from the conversation. */
export const GO_AND_DO = oneOf(`
  (?:re-?)?(?:run|try|test|start|boot|load|launch|open|install|connect|deploy|build|authori[sz]e|authenticate|auth)
  (?:re-?)?(?:enable|create|generate|trigger|assign|apply|check|set|add|enter|mount|plug|attach|login|upload)
  (?:log|sign) (?:in|out|into|back|up|on)|go (?:to|into|and|back)|head (?:to|over)|navigate|visit|browse
  execute|click|tap|press|hit|toggle|turn (?:on|off|it)|switch|flip|refresh|hard[- ]refresh|scan|touch|insert|unplug
  unlock|grant|allow|disable|export|configure|update|upgrade|edit|put|place|copy|save|download|remove|delete|uninstall
  verify|inspect|look|take a look|have a look|review|reproduce|perform|complete|finish|follow|fill|double-check
  merge|push|pull|rotate|renew|revoke|top up|free up|bring|quit|close|exit|stop|kill|make sure|ensure|fix|resolve
  invite|ask|contact|give (?:it|that|this|the \\w+(?: \\w+)?) (?:a|another)|do (?:a|the|this|that|it)|accept|submit|raise|increase
  whitelist|paste|replace|drag|swipe|scroll|hover|select (?:the|your|a)|type (?:in |a |the |this |snippet)|reset|clear
  take a(?= screenshot| photo| picture)|(?:right|double)-click|hold down|power|move (?:your|the)|change|point the|send a
  (?:re-?)(?:open|fresh|do|set|send|flash)|flash|disconnect|register|publish
`);

/** The same, once done: "when you have signed in". */
export const WENT_AND_DID = oneOf(`
  (?:re-?)?(?:run|ran|tried|tested|started|booted|loaded|opened|installed|connected|deployed|authori[sz]ed
    authenticated)
  logged|signed|added|created|set|enabled|applied|checked|granted|updated|merged|pushed|closed|verified|reviewed
  configured|exported|plugged|rotated|fixed|finished|completed|done|back|in place|is up|is in|is running
`);

/** What a person does by typing a reply. */
export const ANSWER = oneOf(`
  confirm|approve|choose|pick|select|decide|clarify|specify|answer|reply|respond|advise|describe|say|name|sign off
  share|provide|send|paste|give me|tell me|point me|drop|supply
`);

/** What has to be fetched from somewhere before it can be given. */
export const FETCHED = oneOf(`
  outputs?|logs?|results?|screenshots?|traces?|stack ?trace|traceback|errors?|console|tokens?|keys?|credentials?
  secrets?
  passwords?|passphrase|otp|2fa|backtrace|what(?:ever)? you (?:see|get|find|observe)
  what(?:ever)? (?:\\w+ ){0,4}(?:happens|says|shows|prints?|returns|comes|appears|pops up|gets|reports)
  how (?:it|that) (?:goes|went|looks|behaves)|(?:if|whether) (?:it|that|this) (?:works|worked|helps|fixe[sd])
`);

export const RULING = oneOf(`
  go-?ahead|go|approval|confirmation|decision|call|answers?|response|reply|input|choice|pick|preferences?|direction
  sign-?off|ok|okay|green ?light|word|instructions?|guidance|feedback|thoughts|ruling|verdict|say-so|permission
`);

export const DELEGATE = oneOf(`
  (?:sub-?)?agents?|reviewers?|workers?|teammates?|explorers?|researchers?|verifiers?|implementers?|helpers?|auditors?
  finders?|judges?|executors?|fixers?|planners?|checkers?|forks?|lanes?|monitors?|pollers?|waiters?|background (?:tasks?|jobs?|commands?|shells?|runs?)
`);

/** Jobs that finish by themselves. */
export const JOB = oneOf(`
  (?:re)?builds?|tests?|suites?|(?:re-?)?runs?|jobs?|tasks?|deploy(?:ment)?s?|migrations?|benchmarks?|bench|evals?
  evaluation
  phases?|steps?|batch(?:es)?|waves?|rounds?|sweeps?|scans?|scripts?|training|downloads?|uploads?|install
  compil(?:e|ation)
  reviews?|research|exploration|analysis|audit|verification|investigation|workflow|backfill|import|export|sync|backup
  shards?|rollout|indexing|soak|probe|experiments?|arms?|render|bisect|fuzzer|gate|transfer|copy|scrub|measurements?
`);

/** Programs that run until stopped. */
export const SERVER = oneOf(`
  servers?|app|application|services?|daemon|site|frontend|backend|api|dashboard|storybook|vite|preview|containers?
  tunnel|proxy|database|emulator|simulator|localhost|port|instances?|process|window|applet|watcher
`);

export const TELL = '(?:let me know|tell me|show me|ping me|message me|report back)';
export const ONCE = '(?:once|when|after|as soon as|the moment|until)';
export const I_WILL = '(?:i will|we will|i can|we can|i am going to)';
