// okapibm25 with its default settings. It has no index: each search reads every text.
import okapi from 'okapibm25';
import { body, serve } from './serve.js';

let stored;

await serve({
  index({ docs }) {
    stored = docs;
  },
  search: ({ query, k }) =>
    okapi.default(stored.map(body), query.split(' '))
      .map((score, i) => ({ id: stored[i].id, score }))
      .sort((a, b) => b.score - a.score)
      .slice(0, k),
});
