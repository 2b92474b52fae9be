// Exercise: reciprocal rank fusion. Fill in the three parts, one at a time, and after each run
//
//   verify certify --contract rrf --level scores -- node rrf.mjs
//
// The formula and a worked example are in spec/README.md.
import { createInterface } from "node:readline";

const K = 60;

// What a list gives the document at this rank, counted from 1. Use K.
function vote(rank) {
  return 1 / rank; // TODO
}

// What a list of this length gives a document that it lacks.
function absent(length) {
  return vote(length + 1); // TODO
}

// A document's score, from an array of one vote for each list.
function combine(votes) {
  return votes.reduce((a, b) => a + b) / votes.length; // TODO
}

// The rest is done for you.

function fuse({ rankings }) {
  const lists = rankings.map((ranking) => new Map([...new Set(ranking)].map((id, i) => [id, i + 1])));
  const score = (id) => combine(lists.map((ranks) => (ranks.has(id) ? vote(ranks.get(id)) : absent(ranks.size))));
  return { hits: [...new Set(rankings.flat())].map((id) => ({ id, score: score(id) })).sort((a, b) => b.score - a.score) };
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  console.log(JSON.stringify(request.op === "fuse" ? fuse(request) : { error: "unsupported" }));
}
