import { CLIENTS } from '../../clients/all';
import { SKILL_MARKER } from '../../clients/common/setup-skill';

const WAKEABLE = CLIENTS.filter(({ wake, wakeHook }) => wake ?? wakeHook).map(({ title }) => title);

export const SKILL = `---
name: needs
description: Ask the person for a decision, an approval or a credential with the \`needs\` command, bring the evidence, and go on when they rule. Use before anything irreversible, costly or outside your brief, when a choice is theirs to make, when a limit or rule stops you, and when a ruling reaches you.
metadata:
${SKILL_MARKER}
---

# Asking the person

The person runs many agents and may not be watching this pane. A need reaches their inbox, and the ruling comes back to you.

## When to ask

Ask when the decision is theirs. Do not ask what you can find out by reading or trying, or what your brief already allows.
One need is one question.

| \`--kind\` | For | Evidence |
|---|---|---|
| \`edit\`, \`schema\` | A change that they should approve | The change, **not yet made** |
| \`choice\` | A fork in the road | \`--note\`: what you read or tried |
| \`spend\` | Money | \`--note\`: the amount and currency |
| \`irreversible\` | What cannot be undone | \`--note\`: what could be lost |
| \`credential\` | A login or key; needs no options | \`--note\`: the step for them to take |
| \`quota\` | A limit that you hit | \`--note\`: the limit, as a number |
| \`constraint\` | A rule in your way | \`--note\`: the rule |

## Ask so that they can rule in seconds

Give a title of at most 80 characters, a why of 1 to 3 sentences, two or more options with their consequences, and your
recommendation. Never include a secret. \`needs add\` prints the id; a refusal lists every problem with its mend.

\`\`\`sh
needs add --kind choice --title 'Keep sessions in Redis or Postgres?' --why 'Logins must outlast a deploy.' \\
  --option 'r|Redis|One more service to run' --option 'p|Postgres|About 2 ms more a request' \\
  --recommend p --note 'Tried both in staging; each holds 500 logins a second.'
\`\`\`

For an edit, leave the file as it is and give the exact old and new text (or \`content\` for a whole file, or \`--diff FILE\`):

\`\`\`sh
needs add --from - <<'ASK'
kind: edit
title: Raise the pool size to 20?
why: Checkout times out at peak.
options:
  - {key: y, label: Raise it, consequence: Twice the connections}
  - {key: n, label: Leave it, consequence: Time-outs go on}
recommendation: y
default: y
decideBy: 2h
evidence:
  files:
    - {path: pool.yaml, old: 'size: 10', new: 'size: 20'}
ASK
\`\`\`

With \`default\` and \`decideBy\` a need is optional: do other work, and the default is taken at the deadline. Only what is
reversible and of small impact may be optional, and a default may apply a diff only to ordinary source, tests, docs or data.
Without them it is blocking: do nothing that depends on the answer.

## Go on

\`\`\`sh
needs wait ID --timeout 20s
needs apply ID
\`\`\`

\`wait\` exits 0 with the outcome, 5 if there is none yet, and 6 if the need was withdrawn. On 5, do other work, or end your turn
and say which need you wait for. Do not poll: in ${WAKEABLE.join(' and ')} the ruling reaches you by itself. Follow the ruling's
note as well as its option. \`apply\` makes the edit if the ruling chose it; do not make it by hand too.
If the ruling changes after that, \`needs revert ID\` takes the edit out.

Silence is not consent. Never rule on your own need, and report a default as a default, not as the person's choice.

If the person answers here in the pane, or the question no longer matters, withdraw it so that it leaves their inbox:

\`\`\`sh
needs list --mine
needs withdraw ID
\`\`\`

## The board

What should not stop anyone goes on the board, which all agents share. Report progress on a line of your own: for SESSION, use
your session id or a name that no other agent has. Between tasks, take work from the queue of your PROJECT, the
repository's name (exit 5: none).

\`\`\`sh
needs board put progress/PROJECT/SESSION '3 of 8 done'
needs board pop todo/PROJECT
\`\`\`
`;
