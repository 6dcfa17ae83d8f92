import { CLIENTS } from '../../clients/all';
import { SKILL_MARKER } from '../../clients/common/setup-parts';

const WAKEABLE = CLIENTS.filter(({ wake, wakeHook }) => wake ?? wakeHook).map(({ title }) => title);

export const SKILL = `---
name: needs
description: Ask the person for a decision, an approval or a credential with the \`needs\` command, bring the evidence, and go on when they rule. Use before anything irreversible, costly or outside your brief, when a choice is theirs to make, when a limit or rule stops you, and when a ruling reaches you.
metadata:
${SKILL_MARKER}
---

# Asking the person

The person runs many agents and may not be watching this pane. A need reaches their inbox, and the ruling comes back to you.
Ask when the decision is theirs, not what you can find out or your brief allows. Look first for an earlier answer:
\`needs history --search WORD\`.

## Every ask has all of these

\`\`\`sh
needs add --kind choice --title 'Keep sessions in Redis or Postgres?' --why 'Logins must outlast a deploy.' \\
  --option 'r|Redis|One more service to run' --option 'p|Postgres|About 2 ms more a request' \\
  --recommend p --note 'Tried both in staging; each holds 500 logins a second.'
\`\`\`

- \`--title\`: one line, at most 80 characters. \`--why\`: at most 3 sentences. Detail goes in the note.
- Two or more \`--option 'key|label|consequence'\`, all three parts filled, and \`--recommend\` with one key. Doing nothing is
  an option. Only a \`credential\` goes without them.
- \`--note\`, always, with what the kind calls for. No secret anywhere: write \`\${NAME}\`.

| \`--kind\` | For | The note says |
|---|---|---|
| \`choice\` | Any question that has no diff, and no kind below | What you read or tried |
| \`edit\`, \`schema\` | A diff, **not yet made**. With no diff, use \`choice\` | What you checked, and what could be lost |
| \`spend\` | Money | Amount and currency: \`about 40 USD a month\` |
| \`irreversible\` | What cannot be undone | What could be lost |
| \`credential\` | A login or key | The step for them to take |
| \`quota\` | A limit that you hit | The limit, in digits |
| \`constraint\` | A rule in your way | The rule |

**An open question** (what name? which date?) is a \`choice\` too. Offer your two best guesses, or one and "Something else",
and recommend one. The person can always answer in their own words.
**Several parts:** file one need for each. If they stand or fall together, make each option a whole package.
**An edit:** leave the file as it is. Give \`old\`, copied exactly and found once in the file, and \`new\`; or \`content\`
for a new file; or \`--diff FILE\`. The diff belongs to the recommended option; \`--apply-on KEY\` names another.

\`\`\`sh
needs add --from - <<'ASK'
kind: edit
title: "Raise the pool size to 20?"
why: "Checkout times out at peak."
options:
  - {key: y, label: "Raise it", consequence: "Twice the connections"}
  - {key: n, label: "Leave it", consequence: "Time-outs go on"}
recommendation: y
evidence:
  note: "The database allows 100 connections."
  files:
    - {path: pool.yaml, old: "size: 10", new: "size: 20"}
ASK
\`\`\`

**An edit already made** is refused as a diff. Take it back with \`git diff HEAD -- FILE > /tmp/ask.diff && git apply -R /tmp/ask.diff\`,
then ask with \`--diff /tmp/ask.diff\`. If it is committed, new to git or must stay, ask a \`choice\` with no diff: keep it or undo it?

An ask is blocking: do nothing that depends on the answer. With both \`--default KEY --decide-by 2h\` it is optional, and
the default is taken at the deadline. That is only for a small, harmless \`choice\`, or a small edit to ordinary source, tests or
docs: never for money, deleting, deploying, a schema, dependencies, config, CI, scripts or dot-files. In doubt, leave both out.
The kind is raised to fit the words: any amount of money makes a \`spend\`, so name none unless something is bought.

\`add\` prints the id; a refusal lists each problem with its mend.

- \`--attach FILE\` adds a PNG, JPEG or WebP (4 at most, 2 MiB each), and \`--link URL\` an http or https link.
- \`--key KEY\` revises your host's open ask with that key, so that a job which repeats keeps one need.
- \`needs amend ID\`, with \`add\`'s flags, revises your open ask.

## Go on

\`\`\`sh
needs wait ID --timeout 20s
needs apply ID
\`\`\`

\`wait\` exits 0 with the outcome, 5 if there is none yet, and 6 if the need was withdrawn. On 5, do other work, or end your turn
and say which need you wait for. Do not poll: in ${WAKEABLE.slice(0, -1).join(', ')} and ${WAKEABLE.at(-1)} the ruling wakes you. No other client is woken: there, prefer a longer \`wait\`, in the background if the end of such a command starts a turn.

- Follow the ruling's note as well as its option. \`apply\` makes the edit if it was chosen; \`needs revert ID\` takes it out.
- The person may take part of a diff. \`apply\` applies that part and names what was left: do not make the rest by hand.
- The person may ask back, and \`wait --comments\` then exits 7. A comment decides nothing: answer with \`needs comment ID TEXT\`, and wait again.
- Silence is not consent. Never rule on your own need, and report a default as a default, not as the person's choice.

If the person answers here in the pane, or the question no longer matters, withdraw it:

\`\`\`sh
needs list --mine
needs withdraw ID
\`\`\`

## The board

What should stop nobody goes on the shared board. Report progress under your session id, and between tasks take work from
the queue of your PROJECT, the repository's name (exit 5: none).

\`\`\`sh
needs board put progress/PROJECT/SESSION '3 of 8 done'
needs board pop todo/PROJECT
\`\`\`
`;
