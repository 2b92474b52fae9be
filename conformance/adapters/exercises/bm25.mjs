// Exercise: BM25. Fill in the three parts, one at a time, and after each run
//
//   verify certify --contract bm25 --level scores -- node bm25.mjs
//
// The formula and a worked example are in spec/README.md. In JavaScript, ln is Math.log.
import { createInterface } from "node:readline";

const K1 = 1.5, B = 0.75;

// The weight of a term that df of the n documents hold.
function idf(n, df) {
  return 1; // TODO
}

// What tf occurrences are worth in a document with this length norm. Use K1.
function tfPart(tf, norm) {
  return tf / norm; // TODO
}

// 1 for a document of mean length, and more for a longer one. Use B.
function lengthNorm(length, meanLength) {
  return 1; // TODO
}

// The rest is done for you.

let docs = [];
const split = (text) => text.toLowerCase().match(/\S+/g) ?? [];

function index(request) {
  docs = request.docs.map(({ id, title, text }) => {
    const tokens = split(`${title} ${text}`), counts = new Map();
    for (const token of tokens) counts.set(token, (counts.get(token) ?? 0) + 1);
    return { id, counts, length: tokens.length };
  });
  return { ok: true };
}

function search({ query, k }) {
  const meanLength = docs.reduce((sum, doc) => sum + doc.length, 0) / docs.length;
  const scores = new Map();
  for (const term of split(query)) {
    const holders = docs.filter((doc) => doc.counts.has(term));
    for (const { id, counts, length } of holders) {
      const part = idf(docs.length, holders.length) * tfPart(counts.get(term), lengthNorm(length, meanLength));
      scores.set(id, (scores.get(id) ?? 0) + part);
    }
  }
  return { hits: [...scores].map(([id, score]) => ({ id, score })).sort((a, b) => b.score - a.score).slice(0, k) };
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  console.log(JSON.stringify({ index, search }[request.op]?.(request) ?? { error: "unsupported" }));
}
