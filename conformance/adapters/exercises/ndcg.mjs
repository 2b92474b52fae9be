// Exercise: nDCG. Fill in the three parts, one at a time, and after each run
//
//   verify certify --contract ndcg -- node ndcg.mjs
//
// The formula and a worked example are in spec/README.md. In JavaScript, log2 is Math.log2.
import { createInterface } from "node:readline";

// What a document of this grade is worth.
function gain(grade) {
  return Math.min(grade, 1); // TODO
}

// What the gain at this rank, counted from 1, is multiplied by.
function discount(rank) {
  return 1 / rank; // TODO
}

// The grades of the best possible ranking, in order, from the hits' grades and all judged documents' grades.
function ideal(retrieved, judged) {
  return retrieved.sort((a, b) => b - a); // TODO
}

// The rest is done for you.

const dcg = (grades, k) => grades.slice(0, k).reduce((sum, grade, i) => sum + gain(grade) * discount(i + 1), 0);

function ndcg(ranking, judgments, k) {
  const retrieved = [...new Set(ranking)].map((id) => judgments.get(id) ?? 0);
  const best = dcg(ideal([...retrieved], [...judgments.values()]), k);
  return best ? dcg(retrieved, k) / best : 0;
}

function measure({ run, qrels, k }) {
  const rankings = new Map(Object.entries(run));
  const values = Object.entries(qrels).map(([query, grades]) => ndcg(rankings.get(query) ?? [], new Map(Object.entries(grades)), k));
  return { value: values.reduce((sum, value) => sum + value, 0) / values.length };
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  console.log(JSON.stringify(request.op === "measure" && request.measure === "ndcg" ? measure(request) : { error: "unsupported" }));
}
