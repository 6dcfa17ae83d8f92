/** Sixty numbered lines. Each of hunks 1 to 3 that is named changes one and adds one. */
export function linesWith(hunks = [], ending = '\n') {
  const edited = (at) => hunks.includes((at + 15) / 20);
  const lineAt = (at) => (edited(at) ? `new ${at}${ending}more ${at}` : `line ${at}`);
  return Array.from({ length: 60 }, (_, at) => lineAt(at)).join(ending);
}

export function commit(box, path, content) {
  box.write(path, content);
  for (const args of [['init'], ['add', path], ['commit', '-m', path]]) box.git(...args);
}

/** Asks for three hunks in a.txt, and for a new b.txt. */
export function addDivisible(box, ask = {}, ending = '\n') {
  commit(box, 'a.txt', linesWith([], ending));
  const files = [
    { path: 'a.txt', content: linesWith([1, 2, 3], ending) },
    { path: 'b.txt', content: 'new\n' },
  ];
  return box.add({ kind: 'edit', title: 'Reword the lines?', evidence: { files }, ...ask }).id;
}
