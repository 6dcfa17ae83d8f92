import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEvidence, revertEvidence } from '../../../src/app/evidence/apply';
import { partPlanOf } from '../../../src/app/evidence/part';
import { FileText } from '../../../src/domain/evidence/file-text';
import { renderHunks } from '../../../src/domain/evidence/render';
import { sha256 } from '../../../src/domain/hash';
import { digestOf } from '../../../src/domain/rulings/state';
import { anAsk, sandbox } from '../../support/sandbox';

const line = fc.constantFrom('a\n', 'b\n');
const change = fc.record({
  remove: fc.nat(2),
  add: fc.array(fc.constantFrom('a\n', 'x\n'), { maxLength: 2 }),
  step: fc.nat(2),
});

test('a part, then a larger one, then a revert give the very bytes, in a file of lines that repeat', () => {
  const box = sandbox();
  const check = (lines, changes) => {
    const text = new FileText(lines.join(''));
    const edits = changes.map(({ remove, add }, at) => ({ at: at * 60, remove, add: remove ? add : ['x\n', ...add] }));
    const path = box.write('a.txt', text.text);
    const file = {
      path,
      diff: renderHunks(path, text, edits),
      before: sha256(text.text),
      after: sha256(text.edited(edits)),
    };
    const need = anAsk({ evidence: { files: [file], note: '' }, withdrawnAt: '', seenAt: '' });
    const found = { need, rulings: [], unreadableRulings: [] };
    for (const step of [0, 1]) {
      const hunks = changes.flatMap((each, at) => (each.step <= step ? [at + 1] : []));
      if (hunks.length === 0) continue;
      const at = `2026-01-0${step + 1}T00:00:00Z`;
      found.rulings.push({
        id: at,
        at,
        by: 'person',
        kind: 'part',
        key: 'y',
        digest: digestOf(need),
        only: [{ path, hunks }],
      });
      applyEvidence(partPlanOf(found).toApply);
      expect(box.read(path)).toBe(text.edited(hunks.map((hunk) => edits[hunk - 1])));
      expect(partPlanOf(found).state()).toBe('applied');
    }
    revertEvidence(partPlanOf(found).toRevert, { originals: [], folders: [] });
    expect(box.read(path)).toBe(text.text);
  };
  const lines = fc.oneof(fc.array(line, { minLength: 182, maxLength: 182 }), fc.constant(Array(182).fill('b\n')));
  fc.assert(
    fc.property(
      lines,
      fc
        .array(change, { minLength: 4, maxLength: 4 })
        .filter((all) => all.every(({ remove, add }) => !remove || !add.includes('a\n'))),
      check,
    ),
    { seed: 6, numRuns: 30 },
  );
});
