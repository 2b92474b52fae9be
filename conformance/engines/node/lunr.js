// lunr with its default settings. Its index cannot be changed once it is built.
import lunr from 'lunr';
import { body, serve } from './serve.js';

let index;

await serve({
  index({ docs }) {
    index = lunr((builder) => {
      builder.field('body');
      for (const doc of docs) builder.add({ id: doc.id, body: body(doc) });
    });
  },
  // Given as terms, the query is words and not syntax.
  search: ({ query, k }) =>
    index.query((q) => q.term(lunr.tokenizer(query))).slice(0, k).map(({ ref, score }) => ({ id: ref, score })),
});
