// fast-bm25 with its default settings. It joins fields itself, so title and text are given apart.
import { BM25 } from 'fast-bm25';
import { serve } from './serve.js';

let index;
let ids;

// It refuses an empty field.
const fields = ({ title, text }) => ({ ...(title && { title }), ...(text && { text }) });

await serve({
  index({ docs }) {
    index = new BM25(docs.map(fields));
    ids = docs.map((doc) => doc.id);
  },
  async add({ docs }) {
    for (const doc of docs) {
      await index.addDocument(fields(doc));
      ids.push(doc.id);
    }
  },
  search: ({ query, k }) => index.search(query, k).map(({ index: at, score }) => ({ id: ids[at], score })),
});
