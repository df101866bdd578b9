// Marks what changed between two texts, word by word.

import { h } from "../core/dom.js";

// Past this many pairs of words, the changed middle is shown as replaced whole.
const MAX_PAIRS = 250_000;
let segmenter;
const wordsOf = (text) => {
  segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
  return Array.from(segmenter.segment(text), (each) => each.segment);
};

/** [tag, word] steps along a longest common subsequence. The tag is "del", "ins" or "". */
function steps(before, after) {
  if (before.length * after.length > MAX_PAIRS) return [["del", before.join("")], ["ins", after.join("")]];
  const common = Array.from({ length: before.length + 1 }, () => new Uint16Array(after.length + 1));
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      common[i][j] = before[i] === after[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const found = [];
  for (let i = 0, j = 0; i < before.length || j < after.length; ) {
    if (before[i] === after[j]) found.push(["", before[i++]]), j++;
    else if (j === after.length || (i < before.length && common[i + 1][j] >= common[i][j + 1])) {
      found.push(["del", before[i++]]);
    } else found.push(["ins", after[j++]]);
  }
  return found;
}

export function difference(beforeText, afterText) {
  const [before, after] = [wordsOf(beforeText), wordsOf(afterText)];
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  const runs = [["", before.slice(0, start).join("")]];
  const middle = (words) => words.slice(start, words.length - end);
  for (const [tag, word] of steps(middle(before), middle(after))) {
    if (runs.at(-1)[0] === tag) runs.at(-1)[1] += word;
    else runs.push([tag, word]);
  }
  runs.push(["", before.slice(before.length - end).join("")]);
  return runs.map(([tag, text]) => (tag ? h(tag, text) : text));
}
